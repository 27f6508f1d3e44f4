package dynamic

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/timing"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

// hotFuelPerByte is the fuel to interpret, for each byte of the hot part, before
// compiling that. It is well below what compiling costs, since a tool that has run
// a few times will mostly run dozens more.
const hotFuelPerByte = 6

// A hotPart is the functions that interpreted runs have entered, compiled. That
// is a small part of most modules, and the runs of one scan seldom need any other function.
type hotPart struct {
	fuelPerByte uint64
	// compiled is the bytes of all compilations so far.
	compiled atomic.Int64

	lock      sync.Mutex
	functions meter.Functions
	// planned says that the functions come from an earlier scan. Their machine
	// code is probably in the cache, so they are compiled at once.
	planned bool
	program *wasi.Program
	// interpreted is the fuel that the interpreter has used since the last compilation.
	interpreted  uint64
	compilations int
	compiledSize int
}

// learn takes note of an interpreted run.
func (h *hotPart) learn(module *wasi.Module, entered meter.Functions, fuel uint64) {
	h.lock.Lock()
	defer h.lock.Unlock()
	known := h.functions
	h.functions, h.interpreted = known.With(entered), h.interpreted+fuel
	if !slices.Equal(known, h.functions) {
		module.Remember(wasi.Plan{Functions: h.functions})
	}
}

// run reports false if nothing is compiled yet, or if the run trapped, since the
// trap may come from a function that was left out.
func (h *hotPart) run(ctx context.Context, module *wasi.Module, world sandboxscan.World) (trace sandboxscan.Trace, ran bool, err error) {
	program, err := h.current(ctx, module)
	if program == nil {
		return trace, false, err
	}
	trace, _, err = record(ctx, program, world)
	return trace, trace.End.Status != sandboxscan.Trapped, err
}

// current returns the compiled part, or nil. It compiles anew if more functions
// are known, and enough has been interpreted to make that worthwhile.
func (h *hotPart) current(ctx context.Context, module *wasi.Module) (*wasi.Program, error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	size := module.SizeOf(h.functions)
	// Each compilation makes the next wait four times as long.
	isDue := h.planned || h.interpreted>>(2*h.compilations) >= minInterpretedFuel+h.fuelPerByte*uint64(size)
	if size == h.compiledSize || !isDue {
		return h.program, nil
	}
	defer timing.StartPreparing(ctx)()
	if !h.planned {
		h.compiled.Add(int64(size))
	}
	h.planned = false
	program, err := module.CompileOnly(ctx, h.functions)
	if err == nil {
		h.program, h.compiledSize, h.interpreted, h.compilations = program, size, 0, h.compilations+1
	}
	return program, err
}
