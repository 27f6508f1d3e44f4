package dynamic

import (
	"context"
	"slices"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/base/timing"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

// hotFuelPerByte is the fuel to interpret, for each byte of the hot part, before
// compiling that. It is well below what compiling costs, since a tool that has run
// a few times will mostly run dozens more.
const hotFuelPerByte = 4

// mostCompilations of the hot part together take about as long as one of the whole module.
const mostCompilations = 3

// A hotPart is the functions that interpreted runs have entered, compiled. That
// is a small part of most modules, and the runs of one scan seldom need any other function.
type hotPart struct {
	fuelPerByte uint64

	lock      sync.Mutex
	functions meter.Functions
	// planned says that the functions come from an earlier scan. Their machine
	// code is probably in the cache, so they are compiled at once.
	planned bool
	// program may be nil. It has compiledSize bytes of the functions.
	program                    *wasi.Program
	compiledSize, compilations int
	// interpreted is the fuel that the interpreter has used, since the part was compiled if it is.
	// repeated is the share of it in runs that entered no new function.
	interpreted, repeated uint64
}

// learn takes note of what the interpreter did in a run.
func (h *hotPart) learn(module *wasi.Module, entered meter.Functions, fuel uint64) {
	h.lock.Lock()
	defer h.lock.Unlock()
	known := h.functions
	h.functions, h.interpreted = known.With(entered), h.interpreted+fuel
	if slices.Equal(known, h.functions) {
		h.repeated += fuel
	} else {
		module.Remember(wasi.Plan{Functions: h.functions})
	}
}

// spent returns the fuel that counts against the interpreter's allowance.
func (h *hotPart) spent() int64 {
	h.lock.Lock()
	defer h.lock.Unlock()
	return int64(h.interpreted)
}

// current returns the compiled part, or nil. It compiles that once enough has been interpreted
// to make it worthwhile, and again if twice as much goes into the same detours run after run.
func (h *hotPart) current(ctx context.Context, module *wasi.Module) (*wasi.Program, error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	worthwhile := minInterpretedFuel + h.fuelPerByte*uint64(module.SizeOf(h.functions))
	isDue := h.planned || h.interpreted >= worthwhile
	if h.program != nil {
		isDue = h.repeated >= worthwhile<<h.compilations && h.canGrow(module)
	}
	if !isDue {
		return h.program, nil
	}
	return h.compile(ctx, module)
}

func (h *hotPart) canGrow(module *wasi.Module) bool {
	return module.SizeOf(h.functions) > h.compiledSize && h.compilations < mostCompilations
}

// enlarged returns a larger part than one that a run has outgrown, or nil.
func (h *hotPart) enlarged(ctx context.Context, module *wasi.Module, outgrown *wasi.Program) (*wasi.Program, error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.program != outgrown {
		return h.program, nil
	}
	if !h.canGrow(module) {
		return nil, nil
	}
	return h.compile(ctx, module)
}

func (h *hotPart) compile(ctx context.Context, module *wasi.Module) (*wasi.Program, error) {
	defer timing.StartPreparing(ctx)()
	program, err := module.CompileOnly(ctx, h.functions)
	if err == nil {
		h.program, h.compiledSize, h.compilations = program, module.SizeOf(h.functions), h.compilations+1
		h.interpreted, h.repeated = 0, 0
	}
	return program, err
}
