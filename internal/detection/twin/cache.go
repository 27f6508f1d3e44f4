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

func identity(world sandboxscan.World) [sha256.Size]byte {
	encoded, _ := json.Marshal(world) // which fails only for a clock that no run accepts
	return sha256.Sum256(encoded)
}

// remembering runs each world once.
func remembering(run runFunc) runFunc {
	var lock sync.Mutex
	var held atomic.Int64
	runs := map[[sha256.Size]byte]func() (sandboxscan.Trace, error){}
	return func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		key := identity(world)
		lock.Lock()
		if runs[key] == nil {
			runs[key] = sync.OnceValues(func() (sandboxscan.Trace, error) {
				trace, err := run(ctx, world)
				if err == nil && held.Add(int64(sizeOf(trace))) > int64(mostHeld()) {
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
