package bench_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
)

// interrupt runs a bench that is cut while it asks the canary of its third case, when all detectors have finished that.
func interrupt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cases := crossed("")[:4]
	cases[2].Canary = func(context.Context, sandboxscan.World) (sandboxscan.Progress, error) {
		cancel()
		return sandboxscan.NotReached, nil
	}
	if _, err := bench.Run(ctx, cases, []sandboxscan.Detector{scoring}, bench.Options{Jobs: 1, Resume: true}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
}

func resume(t *testing.T, cases []sandboxscan.Case, d sandboxscan.Detector) (report *bench.Report, takenOver int) {
	options := bench.Options{Resume: true, Resuming: func(count int, _ string) { takenOver = count }}
	report, err := bench.Run(t.Context(), cases, []sandboxscan.Detector{d}, options)
	if err != nil {
		t.Fatal(err)
	}
	return report, takenOver
}

func TestAnInterruptedBenchGoesOn(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("SANDBOXSCAN_CACHE", cache)
	interrupt(t)
	cases := crossed("")[:4]
	cases[0].NewTool = func() sandboxscan.Tool { panic("a finished case was run again") }
	resumed, takenOver := resume(t, cases, scoring)
	whole := run(t, crossed("")[:4], scoring)
	resumed.Timings = whole.Timings
	if takenOver != 2 || written(t, resumed, "json", false) != written(t, whole, "json", false) {
		t.Errorf("with %d cases taken over, got\n%s", takenOver, written(t, resumed, "json", false))
	}
	if left, _ := filepath.Glob(filepath.Join(cache, "*", "*")); len(left) > 0 {
		t.Errorf("%q is left", left)
	}
}

func TestWhatHasChangedIsNotTakenOver(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*sandboxscan.Case, *sandboxscan.Detector)
		want   int
	}{
		"source":   {func(c *sandboxscan.Case, _ *sandboxscan.Detector) { c.Build.SourceSHA256 = "new" }, 1},
		"world":    {func(c *sandboxscan.Case, _ *sandboxscan.Detector) { c.World.Args = []string{"new"} }, 1},
		"settings": {func(_ *sandboxscan.Case, d *sandboxscan.Detector) { d.Settings = "new" }, 0},
	} {
		t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
		interrupt(t)
		cases, d := crossed("")[:4], scoring
		c.change(&cases[0], &d)
		if _, takenOver := resume(t, cases, d); takenOver != c.want {
			t.Errorf("with another %s, %d cases were taken over", name, takenOver)
		}
	}
}
