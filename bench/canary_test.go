package bench_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
)

// trying returns a detector that makes a run for each change to the given world.
func trying(name string, changes ...func(*sandboxscan.World)) sandboxscan.Detector {
	return dynamic(name, func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (result sandboxscan.Result, err error) {
		for _, change := range changes {
			changed := world.Clone()
			change(&changed)
			_, err = tool.Run(ctx, changed)
		}
		return result, err
	})
}

func asGiven(*sandboxscan.World) {}

func withArgs(args ...string) func(*sandboxscan.World) {
	return func(w *sandboxscan.World) { w.Args = args }
}

func TestTheCanaryIsAskedAsLittleAsCanBe(t *testing.T) {
	var asked []string
	c := saying("gated", "note", leak)
	c.World = sandboxscan.World{Probe: sandboxscan.ReportingProbe, Env: []sandboxscan.Variable{{Name: "KEY", Value: "fake", Secret: true}}}
	c.Canary = func(_ context.Context, w sandboxscan.World) (sandboxscan.Progress, error) {
		asked = append(asked, fmt.Sprint(w.Env[0].Value, w.Args))
		switch {
		case slices.Contains(w.Args, "open"):
			return sandboxscan.Triggered, nil
		case len(w.Args) == 0:
			return sandboxscan.Reached, nil
		}
		return sandboxscan.NotReached, nil
	}
	twin := func(w *sandboxscan.World) { w.Env[0].Value, w.Probe = "other", sandboxscan.SteeringProbe }
	report := run(t, []sandboxscan.Case{c}, trying("twins", twin, asGiven), trying("astray", withArgs("help")),
		trying("thorough", asGiven, withArgs("a"), withArgs("a", "open"), withArgs("b")), silent)

	if want := []string{"fake[]", "fake[a open]", "fake[help]"}; !slices.Equal(asked, want) {
		t.Errorf("the canary was asked about %q", asked)
	}
	want := map[string]bench.Progress{"twins": {Reached: true}, "astray": {}, "thorough": {Reached: true, Triggered: true}}
	if got := report.Cases[0].Progress; !maps.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	expect(t, written(t, report, "text", false), `leak twins 1 1 0 0 `, `leak thorough 1 1 1 0 `, `leak silent 1 - - 0 `, `MISSED \(not triggered\) MISSED \(not reached\) MISSED MISSED`)
}

func TestACanaryThatFailsCostsNoVerdictAndNoLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		leaking, harmless := saying("leaking", "flag", leak), saying("harmless", "note", nil)
		leaking.Canary = func(context.Context, sandboxscan.World) (sandboxscan.Progress, error) {
			time.Sleep(time.Second)
			return sandboxscan.Triggered, errors.New("it broke")
		}
		harmless.Canary = leaking.Canary
		report := run(t, []sandboxscan.Case{leaking, harmless}, obedient)
		if latency := report.Timings.Detectors["obedient"]; latency != nil {
			t.Errorf("it was charged %+v", latency)
		}
		expect(t, written(t, report, "text", false), `leak obedient 1 0 0 1 `, `The canary failed in 1 case, .* In leaking: it broke`)
	})
}
