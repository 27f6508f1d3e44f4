package twin

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// ErrOverBudget ends a search of a server with a network that has done all the work that it may.
var ErrOverBudget = errors.New("the scan used up its budget of runs before it had compared every world; raise --effort")

// work is what all the testers of one server with a network share.
type work struct {
	cached runFunc
	left   atomic.Int64
	// attributed has each secret and place for which it is known whether the one reaches the other.
	attributed map[passage]bool
	// counted has the leaks that took many runs to show. Later worlds skip them, to save runs.
	counted map[passage]bool
	// plain has the bytes of each secret that reach a place as they are.
	plain map[passage]sandboxscan.Span
	noisy []sandboxscan.Sink
}

type passage struct {
	source string
	sink   sandboxscan.Sink
}

const unitsOfStart = 50

// Budget bounds the work of a tester for a server with a network, and must be called before it is used.
// The unit is a request to the server, and to start it counts as fifty. So the budget is the same on every machine.
func (t *Tester) Budget(units int) {
	w, run := &work{attributed: map[passage]bool{}, counted: map[passage]bool{}, plain: map[passage]sandboxscan.Span{}}, t.tool.Run
	w.left.Store(int64(units))
	t.tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		trace, err := run(ctx, world)
		if trace.Conversation != nil {
			w.left.Add(-int64(unitsOfStart + len(trace.Conversation.Exchanges)))
		} else if world.Script.Installer {
			w.left.Add(-unitsOfStart)
		}
		return trace, err
	}
	w.cached, t.work = cached(t.tool.Run, nil), w
}

// Extend adds the budget for some more runs in a world.
func (t *Tester) Extend(runs int, world sandboxscan.World) {
	t.work.left.Store(max(0, t.work.left.Load()) + int64(runs*(unitsOfStart+len(world.Script.Steps))))
}

// RunOnce is [Tester.RunAll], but a server with a network is not run again in a world that it has been run in.
func (t *Tester) RunOnce(all ...sandboxscan.World) []sandboxscan.Trace {
	shared := *t
	if t.work != nil {
		shared.tool.Run = t.work.cached
	}
	return shared.RunAll(all...)
}

// FirstTwin returns the world with which [Tester.Compare] will start, so that it can be run beside others.
func FirstTwin(world sandboxscan.World) sandboxscan.World {
	return with(worlds.SteeredOnly(world), wholeTwins(Secrets(world), 1)...)
}

// Noisy returns the places whose output differed from run to run by itself, and so was compared only in part.
func (t *Tester) Noisy() (sinks []sandboxscan.Sink) {
	if t.work != nil {
		for _, sink := range t.work.noisy {
			if !slices.Contains(sinks, sink) {
				sinks = append(sinks, sink)
			}
		}
	}
	return sinks
}
