package wasi_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

// calling returns a module whose _start adds a page, overwrites its data with 1 and sets its global to 2. It then calls
// a function with 4.0, and exits with the sum of the result, the global and the last word of its memory.
func calling(body ...[]byte) []byte {
	const exit, callee = 0, 2
	m := wasmtest.WithData(wasmtest.Command(slices.Concat(
		wasmtest.I32(1), grow, wasmtest.I32(0, 1), store, wasmtest.I32(2), setGlobal,
		wasmtest.I32(4), []byte{wabin.OpcodeF64ConvertI32S, wabin.OpcodeCall, callee, wabin.OpcodeI32TruncF32S},
		getGlobal, add, lastWord, load, add, []byte{wabin.OpcodeCall, exit, wabin.OpcodeUnreachable},
	), wasmtest.Import{Name: "proc_exit", Params: 1}), 0, "data")
	m.GlobalSection = []*wabin.Global{{Type: &wabin.GlobalType{ValType: wabin.ValueTypeI32, Mutable: true}, Init: wasmtest.Constant(0)}}
	m.TableSection = []*wabin.Table{{Min: 1, Type: wabin.RefTypeFuncref}}
	m.FunctionSection = append(m.FunctionSection, uint32(len(m.TypeSection)))
	m.TypeSection = append(m.TypeSection, &wabin.FunctionType{Params: []byte{wabin.ValueTypeF64}, Results: []byte{wabin.ValueTypeF32}})
	returnParam := []byte{wabin.OpcodeLocalGet, 0, wabin.OpcodeF32DemoteF64, wabin.OpcodeEnd}
	m.CodeSection = append(m.CodeSection, &wabin.Code{Body: slices.Concat(append(body, returnParam)...)})
	return wasmtest.Encode(m)
}

var (
	grow, add            = []byte{wabin.OpcodeMemoryGrow, 0, wabin.OpcodeDrop}, []byte{wabin.OpcodeI32Add}
	load, store          = []byte{wabin.OpcodeI32Load, 0, 0}, []byte{wabin.OpcodeI32Store, 0, 0}
	getGlobal, setGlobal = []byte{wabin.OpcodeGlobalGet, 0}, []byte{wabin.OpcodeGlobalSet, 0}
	lastWord             = slices.Concat([]byte{wabin.OpcodeMemorySize, 0}, wasmtest.I32(1<<16), []byte{wabin.OpcodeI32Mul}, wasmtest.I32(-4), add)
)

func TestADetourSharesAllThatCanChangeOrTraps(t *testing.T) {
	exited := func(code uint32) sandboxscan.Ending {
		return sandboxscan.Ending{Status: sandboxscan.Exited, ExitCode: code}
	}
	notCompiled := sandboxscan.Ending{Status: sandboxscan.Trapped, Trap: "a function was not compiled"}
	for name, test := range map[string]struct {
		module []byte
		want   sandboxscan.Ending
	}{
		"its result":            {calling(), exited(4 + 2)},
		"a global":              {calling(getGlobal, wasmtest.I32(8), add, setGlobal), exited(4 + 10)},
		"memory that has grown": {calling(lastWord, wasmtest.I32(0), load, store), exited(4 + 2 + 1)},
		"memory that it adds":   {calling(wasmtest.I32(99), grow, lastWord, wasmtest.I32(16), store), exited(4 + 2 + 16)},
		"an exit":               {calling(wasmtest.I32(9), []byte{wabin.OpcodeCall, 0, wabin.OpcodeUnreachable}), exited(9)},
		"the limit on memory":   {calling(wasmtest.I32(9999), grow), sandboxscan.Ending{Status: sandboxscan.Stopped, Limit: sandboxscan.LimitMemory}},
		"a trap":                {calling([]byte{wabin.OpcodeUnreachable}), notCompiled},
		"too much work":         {calling(wasmtest.Forever()), notCompiled},
		"a table, which it cannot share": {
			calling(wasmtest.I32(0), []byte{wabin.OpcodeRefNull, wabin.RefTypeFuncref, wabin.OpcodeTableSet, 0}),
			sandboxscan.Ending{Status: sandboxscan.Trapped, Trap: "unreachable"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			parsed := must(wasm.Parse(test.module))
			module := must(wasi.Load(t.Context(), parsed, meter.WithCoverage))
			interpreter := must(module.Prepare(t.Context(), wasi.Interpreter))
			part := must(module.CompileOnly(t.Context(), meter.Functions{1}))
			got := runQuietly(t, part.With(wasi.Detours{Interpreter: func() (*wasi.Program, error) { return interpreter, nil }, Fuel: 1 << 20}))
			if got.End != test.want {
				t.Fatalf("it %s, want that it %s", got.End, test.want)
			}
			if got.End.Status == sandboxscan.Trapped {
				return
			}
			want := runQuietly(t, interpreter)
			if got.Fuel != want.Fuel || !slices.Equal(got.Coverage.Ran, want.Coverage.Ran) || !slices.Equal(got.Entered, meter.Functions{2}) {
				t.Errorf("got %+v, want %+v with only the second function entered", got, want)
			}
		})
	}
}

func TestAPartGoesOnWhereverAGoroutineLeftOff(t *testing.T) {
	module := must(wasi.Load(t.Context(), must(wasm.Parse(wasmtest.Build(t, "testdata/resuming.go"))), meter.WithCoverage))
	want := runQuietly(t, must(module.Prepare(t.Context(), wasi.Interpreter)))
	got := runQuietly(t, must(module.CompileOnly(t.Context(), want.Entered)))
	if !want.End.OK() || got.End != want.End || got.Fuel != want.Fuel {
		t.Errorf("it %s after %d fuel, and interpreted it %s after %d", got.End, got.Fuel, want.End, want.Fuel)
	}
}

func TestATrapJustAfterFuelWasPutBackIsStillATrap(t *testing.T) {
	const none = wasmtest.NoResult
	longArm := slices.Repeat([]byte{wabin.OpcodeNop}, 50)
	code := slices.Concat([]byte{wabin.OpcodeBlock, none}, wasmtest.I32(0), []byte{wabin.OpcodeIf, none}, longArm, []byte{wabin.OpcodeBr, 1, wabin.OpcodeEnd, wabin.OpcodeEnd},
		wasmtest.I32(-1), load, []byte{wabin.OpcodeDrop})
	module := must(wasi.Load(t.Context(), must(wasm.Parse(wasmtest.Encode(wasmtest.Command(code)))), meter.WithCoverage))
	if got := runQuietly(t, must(module.Prepare(t.Context(), wasi.Interpreter))); got.End.Status != sandboxscan.Trapped {
		t.Errorf("it %s after %d fuel", got.End, got.Fuel)
	}
}

func runQuietly(t *testing.T, program *wasi.Program) wasi.Outcome {
	streams := wasi.Streams{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard, Observe: func(sandboxscan.Event) {}}
	return must(program.Run(t.Context(), sandboxscan.World{}, streams))
}

func must[T *wasm.Module | *wasi.Module | *wasi.Program | wasi.Outcome](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
