// Package timing measures detectors fairly when they share work. Without it,
// the first to ask for something would look the slowest.
package timing

import (
	"context"
	"sync"
	"time"
)

// A bill is the account of one measured piece of work.
type bill struct {
	lock sync.Mutex
	// preparing and waited are the parts of its wall time that went on readying
	// a module for the sandbox, and on asking for shared results.
	preparing, waited time.Duration
	// shared has the cost of each result that it used, directly or not.
	shared map[*bill]time.Duration
}

type billKey struct{}

// open runs work, and returns its bill and the time that was its own.
func open(ctx context.Context, work func(context.Context)) (*bill, time.Duration) {
	b, start := &bill{shared: map[*bill]time.Duration{}}, time.Now()
	work(context.WithValue(ctx, billKey{}, b))
	b.lock.Lock()
	defer b.lock.Unlock()
	return b, max(0, time.Since(start)-b.preparing-b.waited)
}

// charge changes the bill of the work that ctx belongs to, if that is being measured.
func charge(ctx context.Context, change func(*bill)) {
	if b, measured := ctx.Value(billKey{}).(*bill); measured {
		b.lock.Lock()
		defer b.lock.Unlock()
		change(b)
	}
}

// Measure runs work, and returns the time spent preparing modules, and the rest.
// The rest includes each [Shared] result that it used, whoever worked that out.
func Measure(ctx context.Context, work func(context.Context)) (preparing, rest time.Duration) {
	b, rest := open(ctx, work)
	b.lock.Lock()
	defer b.lock.Unlock()
	for _, cost := range b.shared {
		rest += cost
	}
	return b.preparing, rest
}

// StartPreparing counts the time until stop is called as spent preparing.
func StartPreparing(ctx context.Context) (stop func()) {
	start := time.Now()
	return func() { charge(ctx, func(b *bill) { b.preparing += time.Since(start) }) }
}
