package twin

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"reflect"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/sandboxscan/sandboxscan"
)

type runFunc = func(context.Context, sandboxscan.World) (sandboxscan.Trace, error)

// identity is equal for equal worlds.
func identity(world sandboxscan.World) (sum [sha256.Size]byte) {
	hash := sha256.New()
	encoder := json.NewEncoder(hash) // which fails only for a clock that no run accepts
	// The files go in one by one and as they are, since they may be large.
	for _, f := range world.Files {
		content := f.Content
		f.Content = strconv.AppendInt(nil, int64(len(content)), 10)
		_ = encoder.Encode(f)
		hash.Write(content)
	}
	world.Files = nil
	_ = encoder.Encode(world)
	hash.Sum(sum[:0])
	return sum
}

// cached runs each world once, and keeps its trace for later calls. A tool may have
// an event for each of many files, so a trace that has the very events given shares them.
func cached(run runFunc, usual []sandboxscan.Event) runFunc {
	var lock sync.Mutex
	var held atomic.Int64
	runs := map[[sha256.Size]byte]awaitedRun{}
	return func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		key := identity(world)
		lock.Lock()
		if runs[key] == nil {
			runs[key] = sync.OnceValues(func() (sandboxscan.Trace, error) {
				trace, err := run(ctx, world)
				own := trace
				if len(usual) > 0 && reflect.DeepEqual(trace.Events, usual) {
					trace.Events, own.Events = usual, nil
				}
				total := held.Add(int64(sizeOf(own)))
				if err == nil && total > int64(mostHeld(world)) {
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
