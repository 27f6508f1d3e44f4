package timing_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/timing"
)

// The clock in a bubble is a fake, which moves only by the sleeps.
func TestSharedWorkIsChargedOnceToEachWhoUsesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var inner, outer timing.Shared[int]
		getInner := func(ctx context.Context) (int, error) {
			return inner.Get(ctx, func(context.Context) (int, error) {
				time.Sleep(time.Second)
				return 1, nil
			})
		}
		detector := func(ctx context.Context) {
			_, _ = outer.Get(ctx, func(ctx context.Context) (int, error) {
				time.Sleep(10 * time.Second)
				return getInner(ctx)
			})
			_, _ = getInner(ctx)
			stop := timing.StartPreparing(ctx)
			time.Sleep(time.Hour)
			stop()
			time.Sleep(100 * time.Second)
		}
		for _, who := range []string{"the first", "the second"} {
			if preparing, rest := timing.Measure(t.Context(), detector); preparing != time.Hour || rest != 111*time.Second {
				t.Errorf("%s took %v to prepare, and %v besides", who, preparing, rest)
			}
		}
	})
}
