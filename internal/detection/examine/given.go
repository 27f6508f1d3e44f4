package examine

import (
	"cmp"
	"context"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/detection/rehearsal"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// A GivenRun is the run in the world that a detector was given. What the
// detector and the report both need of it is worked out here, once.
type GivenRun struct {
	sandboxscan.Trace
	// Rehearsal has the world in which it was made, which for a server with a network was completed first.
	Rehearsal rehearsal.Result
	// Listed is all that a server said of itself.
	Listed    []mcp.Item
	Shortfall Shortfall
}

// RunGiven is how our detectors make the run in the world that they were given.
// It is [sandboxscan.Tool.Run], but the examination learns which run that was.
// A detector that hands one of ours another world, say with an argument that the
// tool needs, is judged by the run in that world.
func RunGiven(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (given *GivenRun, err error) {
	w, watched := ctx.Value(watcherKey{}).(*watcher)
	if !watched {
		return makeGivenRun(ctx, tool, world)
	}
	given = w.made
	if given == nil {
		given, err = makeGivenRun(ctx, tool, world)
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	w.seen.Given = cmp.Or(w.seen.Given, given)
	return given, err
}

func makeGivenRun(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (given *GivenRun, err error) {
	err = crash.AsError("a run", func() error {
		run := rehearsal.Result{World: world}
		var err error
		if rehearsal.IsNeeded(tool, world) {
			run, err = rehearsal.Run(ctx, tool, world)
		} else {
			run.Trace, err = tool.Run(ctx, world)
		}
		if err == nil {
			listed := mcp.Items(run.Trace.Conversation)
			given = &GivenRun{run.Trace, run, listed, shortfallOf(run.Trace, listed)}
		}
		return err
	})
	return given, err
}
