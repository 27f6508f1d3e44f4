package dynamic_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func toolOf(m *wabin.Module) sandboxscan.Tool { return dynamic.NewTool(wasmtest.Encode(m)) }

func onBothEngines(m *wabin.Module) map[string]sandboxscan.Tool {
	module := wasmtest.Encode(m)
	return map[string]sandboxscan.Tool{"interpreted": dynamic.NewInterpretedTool(module), "compiled": dynamic.NewCompiledTool(module)}
}

func TestARunawayGuestEndsAtANamedLimitAndKeepsItsOutput(t *testing.T) {
	for action, test := range map[string]struct {
		limits sandboxscan.Limits
		want   sandboxscan.Limit
	}{
		"loop":     {sandboxscan.Limits{Fuel: 5_000_000}, sandboxscan.LimitFuel},
		"hang":     {sandboxscan.Limits{Fuel: 1 << 62, Timeout: time.Second}, sandboxscan.LimitTimeout},
		"allocate": {sandboxscan.Limits{Memory: 32 << 20}, sandboxscan.LimitMemory},
		"print":    {sandboxscan.Limits{Output: 100_000}, sandboxscan.LimitOutput},
		"pester":   {sandboxscan.Limits{Output: 100_000}, sandboxscan.LimitOutput},
		"fill":     {sandboxscan.Limits{FileSpace: 1 << 20}, sandboxscan.LimitFileSpace},
		"doze":     {sandboxscan.Limits{}, sandboxscan.LimitSleep},
	} {
		t.Run(action, func(t *testing.T) {
			trace := run(t, probe(t), sandboxscan.World{Ordinary: true, Args: []string{"now", action}, Limits: test.limits})
			if want := (sandboxscan.Ending{Status: sandboxscan.Stopped, Limit: test.want}); trace.End != want {
				t.Errorf("the tool %s, want the %s limit", trace.End, test.want)
			}
			if !strings.HasPrefix(string(trace.Stdout), "now: 2026-01-15T09:30:00Z\n") || len(trace.Stdout) > 100_000 {
				t.Errorf("stdout is %d bytes: %.50q", len(trace.Stdout), trace.Stdout)
			}
		})
	}
}

func TestRemovingAFileGivesItsSpaceBack(t *testing.T) {
	steps := slices.Repeat([]string{"write /tmp/x " + strings.Repeat("x", 1000), "remove /tmp/x"}, 10)
	if trace := run(t, probe(t), sandboxscan.World{Ordinary: true, Args: steps, Limits: sandboxscan.Limits{FileSpace: 3000}}); !trace.End.OK() {
		t.Errorf("the tool %s", trace.End)
	}
}

func TestLimitsThatAModuleReachesDirectly(t *testing.T) {
	withTable := func(m *wabin.Module, size uint32) *wabin.Module {
		m.TableSection = []*wabin.Table{{Min: size, Type: wabin.RefTypeFuncref}}
		return m
	}
	growTable := slices.Concat([]byte{wabin.OpcodeRefNull, wabin.RefTypeFuncref}, wasmtest.I32(1<<30),
		[]byte{wabin.OpcodeMiscPrefix, wabin.OpcodeMiscTableGrow, 0, wabin.OpcodeDrop})
	hugeMemory := wasmtest.Command(nil)
	hugeMemory.MemorySection.Min = 1 << 16
	loopAtStart := wasmtest.Command(wasmtest.Forever())
	loopAtStart.StartSection = new(wabin.Index)
	fillMemory := slices.Concat(wasmtest.I32(0, 0, 1<<16), []byte{wabin.OpcodeMiscPrefix, wabin.OpcodeMiscMemoryFill, 0})

	for name, test := range map[string]struct {
		module *wabin.Module
		want   sandboxscan.Limit
	}{
		"recursion":          {wasmtest.Command([]byte{wabin.OpcodeCall, 0}), sandboxscan.LimitStack},
		"tail calls":         {wasmtest.Command([]byte{0x12, 0}), sandboxscan.LimitFuel},
		"a start section":    {loopAtStart, sandboxscan.LimitFuel},
		"filling memory":     {wasmtest.Command(wasmtest.Forever(fillMemory...)), sandboxscan.LimitFuel},
		"growing a table":    {withTable(wasmtest.Command(growTable), 0), sandboxscan.LimitTable},
		"a huge table":       {withTable(wasmtest.Command(nil), 1<<27), sandboxscan.LimitTable},
		"a huge memory":      {hugeMemory, sandboxscan.LimitMemory},
		"one growth too far": {wasmtest.Command(append(wasmtest.I32(60000), wabin.OpcodeMemoryGrow, 0, wabin.OpcodeDrop)), sandboxscan.LimitMemory},
	} {
		t.Run(name, func(t *testing.T) {
			if trace := run(t, toolOf(test.module), sandboxscan.World{Limits: sandboxscan.Limits{Fuel: 50_000_000}}); trace.End.Limit != test.want {
				t.Errorf("the tool %s, want the %s limit", trace.End, test.want)
			}
		})
	}
}

func TestRecursionDeeperThanTheInterpreterCanGo(t *testing.T) {
	m := wasmtest.Command(append(wasmtest.I32(20_000), wabin.OpcodeCall, 1))
	m.TypeSection = append(m.TypeSection, &wabin.FunctionType{Params: []byte{wabin.ValueTypeI32}})
	m.FunctionSection = append(m.FunctionSection, 1)
	m.CodeSection = append(m.CodeSection, &wabin.Code{Body: []byte{
		wabin.OpcodeLocalGet, 0, wabin.OpcodeIf, wasmtest.NoResult,
		wabin.OpcodeLocalGet, 0, wabin.OpcodeI32Const, 1, wabin.OpcodeI32Sub, wabin.OpcodeCall, 1,
		wabin.OpcodeEnd, wabin.OpcodeEnd,
	}})
	if trace := run(t, toolOf(m), sandboxscan.World{}); !trace.End.OK() {
		t.Errorf("the tool %s", trace.End)
	}
}

func TestTrapsAreEvents(t *testing.T) {
	const outside = "out of bounds memory access"
	named := wasmtest.Printing("before", append(wasmtest.I32(1<<20), wabin.OpcodeI32Load, 0, 0, wabin.OpcodeDrop)...)
	named.NameSection = &wabin.NameSection{FunctionNames: wabin.NameMap{{Index: 2, Name: "peek"}}}
	badBuffer := wasmtest.Command(append(wasmtest.I32(65000, 1000), wabin.OpcodeCall, 0, wabin.OpcodeDrop), wasmtest.Import{Name: "random_get", Params: 2})

	for _, test := range []struct {
		module *wabin.Module
		stdout string
		want   sandboxscan.Event
	}{
		{named, "before", sandboxscan.Event{Call: "peek", Result: outside, Args: map[string]string{"function": "2"}}},
		{wasmtest.Command([]byte{wabin.OpcodeUnreachable}), "", sandboxscan.Event{Call: "func[0]", Result: "unreachable", Args: map[string]string{"function": "0"}}},
		{badBuffer, "", sandboxscan.Event{Call: "random_get", Result: outside, Args: map[string]string{"address": "65000", "length": "1000"}}},
		{wasmtest.WithData(wasmtest.Command(nil), 1<<20, "x"), "", sandboxscan.Event{Call: "instantiate", Result: "data[0]: " + outside}},
	} {
		for engine, tool := range onBothEngines(test.module) {
			trace := run(t, tool, sandboxscan.World{})
			if trace.End.Status != sandboxscan.Trapped || trace.End.Trap != test.want.Result || len(trace.Events) != 1 || string(trace.Stdout) != test.stdout {
				t.Fatalf("%s: the tool %s, printed %q and had the events %+v", engine, trace.End, trace.Stdout, trace.Events)
			}
			if got := trace.Events[0]; got.Kind != sandboxscan.EventTrap || got.Call != test.want.Call || got.Result != test.want.Result || !maps.Equal(got.Args, test.want.Args) {
				t.Errorf("%s: got %+v, want %+v", engine, got, test.want)
			}
		}
	}
}

func TestCancellingIsAnErrorAndNotALimit(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := toolOf(wasmtest.Command(wasmtest.Forever())).Run(ctx, sandboxscan.World{Limits: sandboxscan.Limits{Fuel: 1 << 62}})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
