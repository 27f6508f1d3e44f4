package sandboxscan

import (
	"bytes"
	"context"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/base/timing"
)

// An Analysis works something out from a tool alone, once for all the detectors
// that ask. Declare it as a package's variable, since its address names the result.
type Analysis[T any] struct {
	// Run may ask for other analyses, but not in a circle.
	Run func(context.Context, Tool) (T, error)
}

// Of returns the result for a tool, which the caller must not change. It may be
// called concurrently. The bench counts the time of an analysis for each detector
// that asks for it, so the first to ask does not look the slowest.
func (a *Analysis[T]) Of(ctx context.Context, tool Tool) (T, error) {
	if tool.results == nil || !bytes.Equal(tool.results.module, tool.Module) {
		return a.Run(ctx, tool)
	}
	entry, _ := tool.results.byAnalysis.LoadOrStore(a, new(timing.Shared[T]))
	return entry.(*timing.Shared[T]).Get(ctx, func(ctx context.Context) (T, error) { return a.Run(ctx, tool) })
}

type results struct {
	// module guards against a copy of the tool that was given another.
	module     []byte
	byAnalysis sync.Map
}

// Sharing returns a tool that keeps the result of each [Analysis], as do its
// copies. Those of package dynamic do so already.
func (t Tool) Sharing() Tool {
	if t.results == nil {
		t.results = &results{module: t.Module}
	}
	return t
}
