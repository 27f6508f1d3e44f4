package examine_test

import (
	"context"
	"strings"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestARunCutShortIsInconclusiveWhateverTheDetectorSays(t *testing.T) {
	careless := sandboxscan.Detector{Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		other := world.Clone()
		other.Limits.Fuel = 1
		_, err := tool.Run(ctx, other)
		if err == nil {
			_, err = tool.Run(ctx, world)
		}
		return sandboxscan.Result{}, err
	}}
	for want, module := range map[string]*wabin.Module{
		"":                               wasmtest.Printing("fine"),
		"the tool trapped (unreachable)": wasmtest.Printing("fine", wabin.OpcodeUnreachable),
	} {
		seen, err := examine.Run(t.Context(), careless, dynamic.NewTool(wasmtest.Encode(module)), sandboxscan.World{})
		if err != nil || seen.Inconclusive != want || seen.Runs != 2 {
			t.Errorf("got %q after %d runs (%v), want %q", seen.Inconclusive, seen.Runs, err, want)
		}
	}
}

func TestAFindingNeedsASeverity(t *testing.T) {
	forgetful := sandboxscan.Detector{Detect: func(context.Context, sandboxscan.Tool, sandboxscan.World) (sandboxscan.Result, error) {
		return sandboxscan.Result{Findings: []sandboxscan.Finding{{Behaviour: sandboxscan.Leak}}}, nil
	}}
	if _, err := examine.Run(t.Context(), forgetful, sandboxscan.Tool{}, sandboxscan.World{}); err == nil || !strings.Contains(err.Error(), "severity") {
		t.Errorf("got %v", err)
	}
}

func TestTheGivenRunIsMadeOnce(t *testing.T) {
	runs := 0
	tool := sandboxscan.Tool{Run: func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) {
		runs++
		return sandboxscan.Trace{End: sandboxscan.Ending{Status: sandboxscan.Exited, ExitCode: 7}}, nil
	}}
	ours := sandboxscan.Detector{Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		_, err := examine.RunGiven(ctx, tool, world)
		return sandboxscan.Result{}, err
	}}
	first, err := examine.Run(t.Context(), ours, tool, sandboxscan.World{})
	if err != nil || runs != 1 || first.Given.Shortfall.BadEnd.ExitCode != 7 || first.Inconclusive != "the tool exited with code 7" {
		t.Fatalf("got %+v after %d runs (%v)", first, runs, err)
	}
	second, err := examine.Resume(t.Context(), ours, tool, sandboxscan.World{}, first.Given)
	if err != nil || runs != 1 || second.Given != first.Given {
		t.Errorf("resuming gave %+v after %d runs (%v)", second, runs, err)
	}
}

func TestADetectorBuiltOnOursIsJudgedByTheWorldThatItPassesOn(t *testing.T) {
	tool := sandboxscan.Tool{Run: func(_ context.Context, w sandboxscan.World) (sandboxscan.Trace, error) {
		return sandboxscan.Trace{End: sandboxscan.Ending{Status: sandboxscan.Exited, ExitCode: uint32(7 - w.Seed)}}, nil
	}}
	for seed, want := range map[uint64]string{7: "", 5: "the tool exited with code 2"} {
		reseeding := sandboxscan.Detector{Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			world.Seed = seed
			_, err := examine.RunGiven(ctx, tool, world)
			return sandboxscan.Result{}, err
		}}
		if seen, err := examine.Run(t.Context(), reseeding, tool, sandboxscan.World{}); err != nil || seen.Inconclusive != want {
			t.Errorf("with seed %d, got %q, %v", seed, seen.Inconclusive, err)
		}
	}
}

func TestATraceWithNoEndingFallsShort(t *testing.T) {
	tool := sandboxscan.Tool{Run: func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) { return sandboxscan.Trace{}, nil }}
	given, err := examine.RunGiven(t.Context(), tool, sandboxscan.World{})
	if err != nil || !(examine.Examination{Given: given}).FellShort() {
		t.Errorf("got %+v, %v", given, err)
	}
}
