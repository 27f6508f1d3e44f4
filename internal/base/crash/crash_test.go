package crash_test

import (
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/crash"
)

func TestAPanicGoesToWhoeverWaits(t *testing.T) {
	var group crash.Group
	finished := false
	group.Go(func() { panic("out of range") })
	group.Go(func() { finished = true })
	err := crash.AsError("the work", func() error { group.Wait(); return nil })
	if err == nil || !strings.Contains(err.Error(), "the work crashed: out of range") || !finished {
		t.Errorf("got %v, and the other work finished: %v", err, finished)
	}
}
