package batch_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/batch"
)

func TestEachItemIsDoneOnceAndCounted(t *testing.T) {
	times := make([]int, 4)
	var counts []int
	progress := func(done, _ int) { counts = append(counts, done) }
	err := batch.Run(t.Context(), len(times), 3, progress, func(_ context.Context, i int) error {
		times[i]++
		return nil
	})
	if err != nil || !slices.Equal(times, []int{1, 1, 1, 1}) || !slices.Equal(counts, []int{1, 2, 3, 4}) {
		t.Errorf("ran %v, counted %v, and returned %v", times, counts, err)
	}
}

func TestAnErrorOrTheEndOfTheContextStopsTheRest(t *testing.T) {
	failure := errors.New("failure")
	for _, want := range []error{failure, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		started := 0
		err := batch.Run(ctx, 100, 1, nil, func(context.Context, int) error {
			started++
			if want == context.Canceled {
				cancel()
			}
			return failure
		})
		cancel()
		// The second item may already be waiting for its turn.
		if err != want || started > 2 {
			t.Errorf("started %d, and returned %v instead of %v", started, err, want)
		}
	}
}
