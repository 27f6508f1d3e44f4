// Package child starts programs on the host that end when we do.
package child

import (
	"context"
	"os/exec"
	"time"
)

// Command is like [exec.CommandContext], but on Unix cancelling it also ends
// whatever the program has started.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second // for a stray process that holds its output open
	killAsGroup(cmd)
	return cmd
}
