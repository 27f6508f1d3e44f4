package sandboxscan_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
)

func TestCapabilities(t *testing.T) {
	all := []sandboxscan.Capability{sandboxscan.RepeatableRuns, sandboxscan.SettableClock, sandboxscan.CodeCoverage, sandboxscan.ReadableCode}
	module := []byte("\x00asm")
	for name, test := range map[string]struct {
		tool sandboxscan.Tool
		want []sandboxscan.Capability
	}{
		"a module":                   {dynamic.NewTool(module), all},
		"a command":                  {dynamic.NewCommand(dynamic.Command{Program: "node"}), nil},
		"unstated, with a module":    {sandboxscan.Tool{Module: module}, all},
		"unstated, with none":        {sandboxscan.Tool{}, all[:2]},
		"stated":                     {sandboxscan.Tool{Capabilities: all[1:2]}, all[1:2]},
		"code that it does not have": {sandboxscan.Tool{Capabilities: all}, all[:3]},
	} {
		got := slices.DeleteFunc(slices.Clone(all), func(c sandboxscan.Capability) bool { return !test.tool.Has(c) })
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

// counting returns an analysis that gives a module's text, and how often it has run.
func counting() (*sandboxscan.Analysis[string], *atomic.Int32) {
	runs := new(atomic.Int32)
	return &sandboxscan.Analysis[string]{Run: func(ctx context.Context, tool sandboxscan.Tool) (string, error) {
		runs.Add(1)
		return string(tool.Module), ctx.Err()
	}}, runs
}

func TestAnAnalysisRunsOnceForAllCopiesOfATool(t *testing.T) {
	analysis, runs := counting()
	tool := dynamic.NewTool([]byte("one"))
	var asking sync.WaitGroup
	for range 8 {
		asking.Go(func() {
			if got, err := analysis.Of(t.Context(), tool.Sharing()); got != "one" || err != nil {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	asking.Wait()
	if runs.Load() != 1 {
		t.Errorf("it ran %d times", runs.Load())
	}
	tool.Module = []byte("two")
	if got, _ := analysis.Of(t.Context(), tool); got != "two" {
		t.Errorf("a copy with another module got %q", got)
	}
}

func TestAnAnalysisThatWasCancelledIsNotKept(t *testing.T) {
	analysis, _ := counting()
	tool := dynamic.NewTool([]byte("one"))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := analysis.Of(cancelled, tool); err == nil {
		t.Fatal("it was not cancelled")
	}
	if _, err := analysis.Of(t.Context(), tool); err != nil {
		t.Error("the next to ask got", err)
	}
}
