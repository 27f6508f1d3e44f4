package dynamic

import (
	"sync/atomic"

	"github.com/sandboxscan/sandboxscan"
)

// A budget stops a run at the first limit that it passes.
type budget struct {
	left     atomic.Int64 // bytes of output
	exceeded atomic.Pointer[sandboxscan.Limit]
	stop     func()
}

func (b *budget) spend(bytes int) bool {
	fits := b.left.Add(-int64(bytes)) >= 0
	if !fits {
		b.exceed(sandboxscan.LimitOutput)
	}
	return fits
}

func (b *budget) exceed(limit sandboxscan.Limit) {
	if b.exceeded.CompareAndSwap(nil, &limit) {
		b.stop()
	}
}
