package twin

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/sandboxscan/sandboxscan"
)

type runFunc = func(context.Context, sandboxscan.World) (sandboxscan.Trace, error)

// identity is equal for equal worlds.
func identity(world sandboxscan.World) [sha256.Size]byte {
	encoded, _ := json.Marshal(world) // which fails only for a clock that no run accepts
	return sha256.Sum256(encoded)
}

// cached runs each world once, and keeps its trace for later calls.
func cached(run runFunc) runFunc {
	var lock sync.Mutex
	var held atomic.Int64
	runs := map[[sha256.Size]byte]func() (sandboxscan.Trace, error){}
	return func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		key := identity(world)
		lock.Lock()
		if runs[key] == nil {
			runs[key] = sync.OnceValues(func() (sandboxscan.Trace, error) {
				trace, err := run(ctx, world)
				total := held.Add(int64(sizeOf(trace)))
				if err == nil && total > int64(mostHeld()) {
					err = ErrTooMuchOutput
				}
				return trace, err
			})
		}
		once := runs[key]
		lock.Unlock()
		return once()
	}
}
