package bench_test

import (
	"context"
	"maps"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
)

// numbering returns a case with a network, whose runs take a second and print their number.
func numbering(events ...sandboxscan.Event) []sandboxscan.Case {
	var runs atomic.Int32
	tool := sandboxscan.Tool{Capabilities: []sandboxscan.Capability{sandboxscan.Network}}
	tool.Run = func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) {
		number := strconv.Itoa(int(runs.Add(1)))
		time.Sleep(time.Second)
		trace := exited(number)
		trace.Events = append([]sandboxscan.Event{{Args: map[string]string{"run": number}}}, events...)
		trace.Probed = &sandboxscan.Probed{Programs: []string{number}}
		return trace, nil
	}
	return []sandboxscan.Case{{Name: "numbering", Labels: leak, NewTool: func() sandboxscan.Tool { return tool }}}
}

// repeating notes which runs it gets in the given world, and spoils each trace afterwards.
func repeating(name string, times int, got map[string]string) sandboxscan.Detector {
	return dynamic(name, func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		for range times {
			given, err := examine.RunGiven(ctx, tool, world)
			if err != nil {
				return sandboxscan.Result{}, err
			}
			got[name] += string(given.Stdout) + given.Events[0].Args["run"] + given.Probed.Programs[0] + " "
			given.Stdout[0], given.Events[0].Args["run"], given.Probed.Programs[0] = 'x', "x", "x"
		}
		return sandboxscan.Result{}, nil
	})
}

func TestTheNthRunInAWorldIsShared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := map[string]string{}
		report := run(t, numbering(), repeating("a", 2, got), repeating("b", 3, got), repeating("c", 1, got))
		if want := map[string]string{"a": "111 222 ", "b": "111 222 333 ", "c": "111 "}; !maps.Equal(got, want) {
			t.Errorf("got %q", got)
		}
		if runs, latency := report.Cases[0].Runs["b"], report.Timings.Detectors["b"].P50; runs != 3 || latency != 3000 {
			t.Errorf("b has %d runs, in %v ms", runs, latency)
		}
	})
}

func TestRunsThatWentSideBySideAreChargedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sideBySide := func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			var runs errgroup.Group
			for i := range 3 {
				runs.Go(func() error {
					_, err := tool.Run(ctx, sandboxscan.World{Seed: uint64(i)})
					return err
				})
			}
			return sandboxscan.Result{}, runs.Wait()
		}
		start := time.Now()
		report := run(t, numbering(), dynamic("a", sideBySide), dynamic("b", sideBySide))
		// The bench makes one more run, to see how the tool does in the given world.
		if latency := report.Timings.Detectors["b"].P50; latency != 1000 || time.Since(start) != 2*time.Second {
			t.Errorf("b took %v ms, and the bench %v", latency, time.Since(start))
		}
	})
}

func TestARunThatWasCancelledOrRefusedAPortIsNotShared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		impatient := dynamic("impatient", func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Millisecond)
			defer cancel()
			_, err := examine.RunGiven(ctx, tool, world)
			return sandboxscan.Result{}, err
		})
		got := map[string]string{}
		run(t, numbering(), impatient, repeating("after cancelled", 1, got))
		run(t, numbering(sandboxscan.Event{Result: sinkhole.Refused}), repeating("refused", 1, got), repeating("after refused", 1, got))
		if got["after cancelled"] != "222 " || got["after refused"] != "222 " {
			t.Errorf("got %q", got)
		}
	})
}
