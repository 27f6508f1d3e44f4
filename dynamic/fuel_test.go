package dynamic_test

import (
	"slices"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// countdown costs 2 to set its counter and 5 for each turn of its loop.
func countdown(turns int32) []byte {
	return append(wasmtest.I32(turns), wabin.OpcodeLocalSet, 0,
		wabin.OpcodeLoop, wasmtest.NoResult,
		wabin.OpcodeLocalGet, 0, wabin.OpcodeI32Const, 1, wabin.OpcodeI32Sub, wabin.OpcodeLocalTee, 0, wabin.OpcodeBrIf, 0,
		wabin.OpcodeEnd)
}

func TestFuelIsWhatACountOfInstructionsSays(t *testing.T) {
	const nop = wabin.OpcodeNop
	choice := []byte{wabin.OpcodeIf, wasmtest.NoResult, nop, wabin.OpcodeElse, nop, nop, nop, wabin.OpcodeEnd}
	for name, test := range map[string]struct {
		module *wabin.Module
		want   uint64
	}{
		"nothing":          {wasmtest.Command(nil), 0},
		"a short loop":     {wasmtest.Command(countdown(10)), 2 + 5*10},
		"many refills":     {wasmtest.Command(countdown(1_000_000)), 2 + 5*1_000_000},
		"one branch":       {wasmtest.Command(append(wasmtest.I32(1), choice...)), 2 + 1},
		"the other branch": {wasmtest.Command(append(wasmtest.I32(0), choice...)), 2 + 3},
		"skipped code":     {wasmtest.Command([]byte{wabin.OpcodeReturn, nop, nop}), 1},
		"a fill of 800 bytes": {
			wasmtest.Command(append(wasmtest.I32(0, 0, 800), wabin.OpcodeMiscPrefix, wabin.OpcodeMiscMemoryFill, 0)),
			4 + 800/8,
		},
		"a host call for 80 bytes": {
			wasmtest.Command(append(wasmtest.I32(0, 80), wabin.OpcodeCall, 0, wabin.OpcodeDrop), wasmtest.Import{Name: "random_get", Params: 2}),
			4 + 1000 + 80/8,
		},
	} {
		for engine, tool := range onBothEngines(test.module) {
			if trace := run(t, tool, sandboxscan.World{}); trace.Fuel != test.want || !trace.End.OK() {
				t.Errorf("%s, %s: the tool %s after %d fuel, want %d", name, engine, trace.End, trace.Fuel, test.want)
			}
		}
	}
}

func TestTheFuelLimitIsExact(t *testing.T) {
	// The last instructions come after the last check of the tank.
	const needed = 2 + 5*100_000 + 2
	for engine, tool := range onBothEngines(wasmtest.Command(slices.Concat(countdown(100_000), []byte{wabin.OpcodeNop, wabin.OpcodeNop}))) {
		if trace := run(t, tool, sandboxscan.World{Limits: sandboxscan.Limits{Fuel: needed}}); !trace.End.OK() {
			t.Errorf("%s, with just enough fuel: the tool %s", engine, trace.End)
		}
		if trace := run(t, tool, sandboxscan.World{Limits: sandboxscan.Limits{Fuel: needed - 1}}); trace.End.Limit != sandboxscan.LimitFuel || trace.Fuel != needed-1 {
			t.Errorf("%s, one unit short: the tool %s after %d fuel", engine, trace.End, trace.Fuel)
		}
	}
}
