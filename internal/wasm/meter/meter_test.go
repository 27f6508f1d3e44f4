package meter_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

// A computation is all that a module's run shows.
type computation struct {
	result, state uint32
	memory, trap  string
}

type execution struct {
	computation
	counted uint64 // by a counting module
	fuel    uint64
	// deepest is the most that the tank was ever below zero.
	deepest uint64
	// entered has a bit for each function that recorded its entry.
	entered uint64
}

func must[T *wasm.Module | *meter.Module](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rewrite(module []byte) *meter.Module {
	return must(meter.Rewrite(must(wasm.Parse(module)), meter.WithCoverage))
}

// execute runs a module on bare wazero. If it is metered, each refill is so
// small that nearly every check calls the host.
func execute(ctx context.Context, config wazero.RuntimeConfig, module []byte, tank string, argument uint32) (e execution) {
	const refill = 3
	runtime := wazero.NewRuntimeWithConfig(ctx, config)
	defer runtime.Close(ctx)
	refuel := func(_ context.Context, m api.Module) {
		level := m.ExportedGlobal(tank).(api.MutableGlobal)
		e.deepest = max(e.deepest, -level.Get())
		e.fuel += refill - level.Get()
		level.Set(refill)
	}
	_, err := runtime.NewHostModuleBuilder("host").NewFunctionBuilder().WithFunc(func(n uint32) uint32 { return 2 * n }).Export("double").Instantiate(ctx)
	_, meterErr := runtime.NewHostModuleBuilder(meter.HostModule).
		NewFunctionBuilder().WithFunc(refuel).Export(meter.Refuel).
		NewFunctionBuilder().WithFunc(func(_, _ uint32) {}).Export(meter.LookUp).
		NewFunctionBuilder().WithFunc(func(_ uint32, _, _, _, _, _, _ uint64) uint64 { panic("left out") }).Export(meter.Interpret).
		NewFunctionBuilder().WithFunc(func(added, _, _ uint32) uint32 { return added }).Export(meter.GrowTable).Instantiate(ctx)
	instance, moduleErr := runtime.Instantiate(ctx, module)
	if err := errors.Join(err, meterErr, moduleErr); err != nil {
		panic(err)
	}

	if results, err := instance.ExportedFunction("main").Call(ctx, uint64(argument)); err != nil {
		e.trap, _, _ = strings.Cut(err.Error(), "\n")
	} else {
		e.result = uint32(results[0])
	}
	// Accesses that share a check of their bounds trap sooner.
	if !strings.Contains(e.trap, "out of bounds memory access") {
		memory, _ := instance.Memory().Read(0, 1<<16)
		e.memory, e.state = digest.Of(memory), uint32(instance.ExportedGlobal("state").Get())
	}
	e.counted = instance.ExportedGlobal("count").Get()
	if tank != "" {
		level := instance.ExportedGlobal(tank).Get()
		e.fuel = uint64(max(0, int64(e.fuel-level)))
		probes, _ := instance.ExportedFunction(meter.HostModule+".read_probes").Call(ctx, 0)
		e.entered = probes[0]
		e.deepest = max(e.deepest, uint64(max(0, -int64(level))))
	}
	return e
}

func TestMeteringChangesNothingAndCountsExactly(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		p, argument := drawProgram(t), rapid.Uint32().Draw(t, "argument")
		plain := execute(t.Context(), wazero.NewRuntimeConfigInterpreter(), p.encode(false), "", argument)
		counting := execute(t.Context(), wazero.NewRuntimeConfigInterpreter(), p.encode(true), "", argument)
		metered := rewrite(p.encode(false))
		got := execute(t.Context(), wazero.NewRuntimeConfigInterpreter(), metered.Binary, metered.Tank, argument)
		if got.computation != plain.computation {
			t.Fatalf("metered, it computes %+v instead of %+v", got.computation, plain.computation)
		}
		// A run that traps has not paid for its last instructions.
		if got.fuel > counting.counted || got.fuel < counting.counted && got.trap == "" {
			t.Fatalf("it used %d fuel, and the count says %d", got.fuel, counting.counted)
		}
		compiled := execute(t.Context(), wazero.NewRuntimeConfig(), metered.Whole(), metered.Tank, argument)
		if compiled.computation != got.computation || compiled.fuel != got.fuel {
			t.Fatalf("compiled, it gives %+v instead of %+v", compiled, got)
		}
	})
}

func TestAPartComputesWhatTheWholeDoesOrTraps(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		p, argument := drawProgram(t), rapid.Uint32().Draw(t, "argument")
		kept := rapid.Uint64Range(0, 1<<len(p)-1).Draw(t, "kept") | 1<<(len(p)-1) // the last is main
		metered := rewrite(p.encode(false))
		whole := execute(t.Context(), wazero.NewRuntimeConfigInterpreter(), metered.Binary, metered.Tank, argument)
		part := execute(t.Context(), wazero.NewRuntimeConfigInterpreter(), metered.Only(meter.Functions{kept}), metered.Tank, argument)
		if needsMore := whole.entered&^kept != 0; needsMore && part.trap == "" {
			t.Fatalf("it ran to its end with the functions %b, and needs %b", kept, whole.entered)
		} else if !needsMore && whole.trap == "" && (part.computation != whole.computation || part.fuel != whole.fuel) {
			t.Fatalf("got %+v, want %+v", part, whole)
		}
	})
}

func TestLongCodeWithNoLoopStillChecksTheTank(t *testing.T) {
	var steps []step
	for range 5000 {
		steps = append(steps, step{code: slices.Concat(
			[]byte{wabin.OpcodeBlock, wasmtest.NoResult}, wasmtest.I32(1), []byte{wabin.OpcodeBrIf, 0},
			// A check placed by distance in the code would land here, and be skipped.
			slices.Repeat([]byte{wabin.OpcodeNop}, 20), []byte{wabin.OpcodeLoop, wasmtest.NoResult, wabin.OpcodeEnd, wabin.OpcodeEnd},
		)})
	}
	metered := rewrite(program{append(steps, step{code: wasmtest.I32(0)})}.encode(false))
	if got := execute(t.Context(), wazero.NewRuntimeConfigInterpreter(), metered.Binary, metered.Tank, 0); got.fuel != 2*5000+1 || got.deepest > 1100 {
		t.Errorf("it used %d fuel, and up to %d of it unchecked", got.fuel, got.deepest)
	}
}

func TestManyCallsOfALeafStillCheckTheTank(t *testing.T) {
	leaf := []step{{code: wasmtest.I32(0)}}
	caller := []step{{code: append(wasmtest.I32(0), slices.Repeat([]byte{wabin.OpcodeCall, 1}, 9000)...)}}
	metered := rewrite(program{leaf, caller}.encode(false))
	if got := execute(t.Context(), wazero.NewRuntimeConfigInterpreter(), metered.Binary, metered.Tank, 0); got.fuel != 2*9000+1 || got.deepest > 2100 {
		t.Errorf("it used %d fuel, and up to %d of it unchecked", got.fuel, got.deepest)
	}
}

func TestStartingAtALaterPlaceSavesLittleFuel(t *testing.T) {
	const none, block, end, before = wasmtest.NoResult, wabin.OpcodeBlock, wabin.OpcodeEnd, 400
	code := slices.Concat(
		slices.Repeat([]byte{wabin.OpcodeGlobalGet, stateGlobal, wabin.OpcodeLocalSet, 1}, before/2),
		[]byte{block, none, block, none, wabin.OpcodeLocalGet, 0, wabin.OpcodeBrTable, 1, 0, 1, end},
		wasmtest.I32(0), []byte{wabin.OpcodeCall, 0, wabin.OpcodeDrop, end}, wasmtest.I32(0))
	metered := rewrite(program{{{code: code}}}.encode(false))
	if got := execute(t.Context(), wazero.NewRuntimeConfigInterpreter(), metered.Binary, metered.Tank, 1); got.fuel < before-8 {
		t.Errorf("it used %d fuel", got.fuel)
	}
}

func TestEveryWayToLoopRunsOutOfFuel(t *testing.T) {
	const none, loop, block, end = wasmtest.NoResult, wabin.OpcodeLoop, wabin.OpcodeBlock, wabin.OpcodeEnd
	one := wasmtest.I32(1)
	places := []byte{loop, none, block, none, block, none, wabin.OpcodeLocalGet, 0, wabin.OpcodeBrTable, 1, 0, 1, end, end}
	for name, code := range map[string][]byte{
		"br":                  wasmtest.Forever(),
		"br_if":               slices.Concat([]byte{loop, none}, one, []byte{wabin.OpcodeBrIf, 0, end}),
		"br_table":            slices.Concat([]byte{loop, none}, one, []byte{wabin.OpcodeBrTable, 0, 0, end}),
		"with a result":       {loop, wabin.ValueTypeI32, wabin.OpcodeBr, 0, end},
		"with a parameter":    slices.Concat(one, []byte{loop, 0, wabin.OpcodeBr, 0, end}),
		"a jump":              slices.Concat(places, one, []byte{wabin.OpcodeLocalSet, 0, wabin.OpcodeBr, 0, end}),
		"a jump to any place": slices.Concat(places, []byte{wabin.OpcodeBr, 0, end}),
		"calls":               {wabin.OpcodeLocalGet, 0, wabin.OpcodeCall, 1},
	} {
		module := program{{{code: append(code, wabin.OpcodeUnreachable)}}}.encode(false)
		if endsCheaply(t, rewrite(module), 1) {
			t.Errorf("%s: it ended with fuel to spare", name)
		}
	}
}

func TestAnElseWithNoIfIsRefused(t *testing.T) {
	const open, otherwise, end = wasmtest.NoResult, wabin.OpcodeElse, wabin.OpcodeEnd
	for _, code := range [][]byte{
		{wabin.OpcodeLoop, open, otherwise, end},
		append(wasmtest.I32(0), wabin.OpcodeIf, open, otherwise, otherwise, end),
	} {
		if _, err := meter.Rewrite(must(wasm.Parse(wasmtest.Encode(wasmtest.Command(code)))), meter.WithCoverage); err == nil {
			t.Errorf("% x was metered", code)
		}
	}
}

func TestAMeteredModuleComesBackFromTheCacheUnchanged(t *testing.T) {
	metered := rewrite(wasmtest.Encode(wasmtest.Printing("hello")))
	if got := meter.Decode(metered.Encode()); !reflect.DeepEqual(got, metered) {
		t.Errorf("got  %+v\nwant %+v", got, metered)
	}
	if got := meter.Decode(nil); got != nil {
		t.Errorf("a missing entry decodes to %+v", got)
	}
}

// wazero takes time for each pair of a function and an export.
func TestAVeryLargeNumberOfFunctionsIsNotExported(t *testing.T) {
	for functions, want := range map[int]bool{10_000: true, 30_000: false} {
		m := wasmtest.Command(nil)
		for range functions {
			m.FunctionSection = append(m.FunctionSection, 0)
			m.CodeSection = append(m.CodeSection, &wabin.Code{Body: []byte{wabin.OpcodeEnd}})
		}
		parsed := must(wasm.Parse(rewrite(wasmtest.Encode(m)).Binary))
		if got := len(parsed.Exports) > functions; got != want {
			t.Errorf("%d functions have %d exports", functions, len(parsed.Exports))
		}
	}
}

func BenchmarkRewrite(b *testing.B) {
	module := wasmtest.Build(b, "../../../fixtures/tool_return_microbench/main.go")
	b.SetBytes(int64(len(module)))
	for b.Loop() {
		rewrite(module)
	}
}
