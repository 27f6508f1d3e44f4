// Package batch works through a list, several items at a time.
package batch

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Run calls work with each index below total, at most jobs at once. It starts no more
// after an error, or once the context has ended. After each success it calls
// progress, which may be nil, one call at a time.
func Run(ctx context.Context, total, jobs int, progress func(done, total int), work func(context.Context, int) error) error {
	var reporting sync.Mutex
	done := 0
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i := 0; i < total && running.Err() == nil; i++ {
		group.Go(func() error {
			if err := work(running, i); err != nil || progress == nil {
				return err
			}
			reporting.Lock()
			defer reporting.Unlock()
			done++
			progress(done, total)
			return nil
		})
	}
	err := group.Wait()
	return cmp.Or(ctx.Err(), err)
}
