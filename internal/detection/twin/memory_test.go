package twin

import (
	"context"
	"errors"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

func TestRunsAreKeptOnlyUpToALimit(t *testing.T) {
	output, runs := make([]byte, 16<<20), 0
	run := cached(func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) {
		runs++
		return sandboxscan.Trace{Stdout: output}, nil
	})
	var err error
	for seed := uint64(0); err == nil && seed < 100; seed++ {
		_, err = run(t.Context(), sandboxscan.World{Seed: seed})
	}
	if !errors.Is(err, ErrTooMuchOutput) || runs != mostHeld()/len(output)+1 {
		t.Errorf("got %v after %d runs", err, runs)
	}
}
