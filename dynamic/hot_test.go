package dynamic_test

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// checkAlike runs worlds in turn. The first makes the hot part, which the later ones must leave.
func checkAlike(t *testing.T, module []byte, worlds ...sandboxscan.World) (traces []sandboxscan.Trace) {
	t.Helper()
	eager, interpreted := dynamic.NewEagerTool(module), dynamic.NewInterpretedTool(module)
	for _, world := range worlds {
		got, want := run(t, eager, world), run(t, interpreted, world)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", world.Args, got, want)
		}
		traces = append(traces, got)
	}
	return traces
}

func withArgs(args ...string) sandboxscan.World { return sandboxscan.World{Args: args} }

func TestARunIsTheSameInsideTheHotPartAndOutside(t *testing.T) {
	module := wasmtest.Build(t, "../corpus/_cases/trigger/leak-on-argument.go")
	// The third is the first to look a variable up.
	for _, trace := range checkAlike(t, module, withArgs("a"), withArgs("b"), withArgs("--reverse", "c", "d"), withArgs("--reverse"), withArgs("a")) {
		if !trace.End.OK() {
			t.Errorf("it %s", trace.End)
		}
	}
}

func TestGoroutinesSwitchAndGarbageIsCollectedInDetours(t *testing.T) {
	source := sandboxscan.Script{Stdin: []byte("package p\nfunc f( ) { _ = []int{1,2}[0:len(s)] }\n")}
	var worlds []sandboxscan.World
	for _, args := range [][]string{nil, nil, {"-s"}, {"-d"}, {"-r", "f -> g"}, {"-h"}, {"/missing"}} {
		worlds = append(worlds, sandboxscan.World{Args: args, Script: source})
	}
	worlds = append(worlds, sandboxscan.World{Script: source, Env: []sandboxscan.Variable{{Name: "GOGC", Value: "1"}}})
	if traces := checkAlike(t, wasmtest.Gofmt(t), worlds...); !bytes.Contains(traces[4].Stdout, []byte("func g()")) {
		t.Errorf("it printed %q", traces[4].Stdout)
	}
}

func TestTheInterpretersSlownessIsNotHeldAgainstATool(t *testing.T) {
	tool := dynamic.NewInterpretedTool(wasmtest.Encode(wasmtest.Command(wasmtest.Forever())))
	// That is seconds of work for the interpreter, and hundredths for compiled code.
	limits := sandboxscan.Limits{Fuel: 100_000_000, Timeout: time.Second}
	if trace := run(t, tool, sandboxscan.World{Limits: limits}); trace.End.Limit != sandboxscan.LimitFuel {
		t.Errorf("it %s", trace.End)
	}
}

func TestALongRunIsTheSameThoughItOutgrowsOnePartAfterAnother(t *testing.T) {
	module := wasmtest.Build(t, "testdata/busy.go")
	got, want := run(t, dynamic.NewTool(module), withArgs()), run(t, dynamic.NewCompiledTool(module), withArgs())
	if !want.End.OK() || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
