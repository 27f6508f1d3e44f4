package twin

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
)

// WithHeadStart returns a tool that runs the [FirstTwin] of its first probed world beside that world, on a
// processor that would be idle, and gives that trace to the first who asks for it. Call wait when done with the tool.
func WithHeadStart(tool sandboxscan.Tool) (_ sandboxscan.Tool, wait func()) {
	h := &headStart{fresh: tool.Run}
	tool.Run = h.run
	return tool, h.running.Wait
}

type headStart struct {
	fresh   runFunc
	running crash.Group
	trace   sandboxscan.Trace
	err     error

	lock               sync.Mutex
	world              [sha256.Size]byte
	isStarted, isTaken bool
}

func (h *headStart) run(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
	if isAhead := h.startOrTake(ctx, world); !isAhead {
		return h.fresh(ctx, world)
	}
	h.running.Wait()
	return h.trace, h.err
}

// startOrTake reports whether a world is the one that was started early.
func (h *headStart) startOrTake(ctx context.Context, world sandboxscan.World) bool {
	h.lock.Lock()
	defer h.lock.Unlock()
	switch {
	case !h.isStarted && world.Probe == sandboxscan.ReportingProbe:
		twin := FirstTwin(world)
		h.world, h.isStarted = identity(twin), true
		h.running.Go(func() { h.trace, h.err = h.fresh(ctx, twin) })
	case h.isStarted && !h.isTaken && identity(world) == h.world:
		h.isTaken = true
		return true
	}
	return false
}
