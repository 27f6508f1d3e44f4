// Package memcap shares out the memory that the machine, a ulimit or a cgroup
// leaves us. Go cannot recover from running out, so work that would not fit
// must wait, or be refused.
package memcap

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// uncapped is the room where nothing sets a cap.
const uncapped = 1 << 50

// room returns the bytes that we may use. It measures once, and main calls it before any work.
var room = sync.OnceValue(measureRoom)

// Heap returns the bytes that our own data should stay within.
func Heap() uint64 { return room() / 2 }

// Tools returns the bytes that the memories of all running modules may take together.
func Tools() uint64 {
	const step = 64 << 20 // rounding down keeps the result the same from run to run
	return max(step, room()/3/step*step)
}

// Jobs returns how many targets there is room for at once.
func Jobs() int {
	const heapPerTarget = 768 << 20
	return int(max(1, Heap()/heapPerTarget))
}

var running = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(Tools())) })

// Admit waits until there is room for a module whose memory may grow to size. A module that may take more than [Tools] runs alone.
func Admit(ctx context.Context, size uint64) (release func(), err error) {
	share := int64(min(size, Tools()))
	return func() { running().Release(share) }, running().Acquire(ctx, share)
}
