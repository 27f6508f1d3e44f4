//go:build unix

package child_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
)

func TestCancellingEndsWhatTheProgramStarted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	cmd := child.Command(ctx, "sh", "-c", "(echo started; sleep 60; echo survived) & wait")
	cmd.Stdout = input
	if err := errors.Join(cmd.Start(), input.Close()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(output)
	first, _ := lines.ReadString('\n')
	cancel()
	rest, _ := io.ReadAll(lines) // until the last process that has the pipe ends
	if err := cmd.Wait(); err == nil || first != "started\n" || len(rest) > 0 {
		t.Errorf("got %q, then %q, and %v", first, rest, err)
	}
}
