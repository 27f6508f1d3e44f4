// Package timing tells the time spent preparing a module from the time spent
// using it. Detectors share a prepared module, so without this the first to
// run would look the slowest.
package timing

import (
	"context"
	"sync/atomic"
	"time"
)

type preparingKey struct{}

// Measure runs work, and returns how its wall time divides.
func Measure(ctx context.Context, work func(context.Context)) (preparing, rest time.Duration) {
	var prepared atomic.Int64
	start := time.Now()
	work(context.WithValue(ctx, preparingKey{}, &prepared))
	total := time.Since(start)
	preparing = min(total, time.Duration(prepared.Load()))
	return preparing, total - preparing
}

// StartPreparing counts the time until stop is called, if ctx is being measured.
func StartPreparing(ctx context.Context) (stop func()) {
	start := time.Now()
	return func() {
		if prepared, measured := ctx.Value(preparingKey{}).(*atomic.Int64); measured {
			prepared.Add(int64(time.Since(start)))
		}
	}
}
