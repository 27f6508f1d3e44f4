package compile

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
)

func command(ctx context.Context, work, program string, args ...string) *exec.Cmd {
	cmd := child.Command(ctx, program, args...)
	cmd.Dir = work
	return cmd
}

var stagedPath = regexp.MustCompile(`(?:tool/|\./)?\b([0-9a-f]{32})\b(?:[/\\]main\.\w+)?`)

// buildError returns a compiler's complaint, with the user's paths in place of ours.
func buildError(program string, output []byte, sources map[string]Unit) error {
	text := stagedPath.ReplaceAllStringFunc(string(output), func(staged string) string {
		if source, ok := sources[stagedPath.FindStringSubmatch(staged)[1]]; ok {
			return source.Path
		}
		return staged
	})
	return fmt.Errorf("%s failed:\n%s", program, strings.TrimSpace(text))
}
