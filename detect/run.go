package detect

import (
	"context"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/detection/rehearsal"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A run is a world, and what the tool did in it.
type run struct {
	world sandboxscan.World
	sandboxscan.Trace
	// listed returns what a server said of itself. Most runs are never asked, so it is parsed on first use.
	listed func() []mcp.Item
}

func newRun(world sandboxscan.World, trace sandboxscan.Trace) run {
	return run{world, trace, sync.OnceValue(func() []mcp.Item { return mcp.Items(trace.Conversation) })}
}

// runGiven makes a detector's first run, which scan and bench will judge too.
func runGiven(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World, options Options) (run, rehearsal.Result, error) {
	if tool.Has(sandboxscan.Network) {
		worlds.SetEffort(&world, string(options.Effort))
	}
	given, err := examine.RunGiven(ctx, tool, world)
	if err != nil {
		return run{}, rehearsal.Result{}, err
	}
	return run{given.Rehearsal.World, given.Trace, func() []mcp.Item { return given.Listed }}, given.Rehearsal, nil
}

func (r run) stopped() bool { return r.End.Status == sandboxscan.Stopped }

// greeted reports whether the tool is a server, and agreed on a revision of the protocol.
func (r run) greeted() bool { return r.Conversation != nil && r.Conversation.Revision != "" }
