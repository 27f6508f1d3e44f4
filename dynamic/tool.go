// Package dynamic runs tools in a sandbox and records what they do.
package dynamic

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/timing"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const (
	// interpretedFuelPerByte is about the work that the interpreter does in
	// the time that it takes to compile a byte of module.
	interpretedFuelPerByte = 20
	// fewestInterpretedRuns limits one run to a share of that. Others like it will follow.
	fewestInterpretedRuns = 3
	// minInterpretedFuel covers the compiler's fixed cost.
	minInterpretedFuel = 100_000
	// maxInterpretedLocals keeps a full interpreter stack to tens of megabytes.
	maxInterpretedLocals = 2048
	// maxInterpretedFiles and maxInterpretedData are for a world that needs the memory more. A module takes
	// 25 times its size in the interpreter, and beside reading so much data, compiling takes little time.
	maxInterpretedFiles, maxInterpretedData = 10_000, 32 << 20
)

// NewTool returns the tool in a WASI preview 1 module.
//
// The module is checked and prepared by the first run, which returns an error
// if it is malformed. Later runs reuse that work and share nothing else. To
// compile it, the calling program is started again as a child process, in which
// an init function takes over before main.
func NewTool(module []byte) sandboxscan.Tool {
	return newTool(module, minInterpretedFuel+interpretedFuelPerByte*int64(len(module)), hotFuelPerByte)
}

func newTool(module []byte, interpretedFuel int64, hotFuel uint64) sandboxscan.Tool {
	tool := sandboxscan.Tool{Module: module, Capabilities: []sandboxscan.Capability{
		sandboxscan.RepeatableRuns, sandboxscan.SettableClock, sandboxscan.CodeCoverage, sandboxscan.ReadableCode,
	}}.Sharing()
	r := &runner{tool: tool, allowance: interpretedFuel}
	r.hot.fuelPerByte = hotFuel
	tool.Run = withSecondGreeting(r.run)
	return tool
}

// A runner chooses how to execute each run of a module. Every way gives the same
// trace, so the choice is only about time. Compiling can take seconds, and most
// runs are short, so it tries the cheapest way first:
//
//  1. The hot part, if there is one yet: only the functions that earlier runs
//     entered, compiled. A call of any other function is interpreted, or else traps.
//  2. The interpreter, which starts at once and runs slowly. All runs share one
//     allowance of fuel for it, worth about the time that compiling would take, and
//     so do those calls. It starts anew when the hot part is compiled. A run may outgrow its
//     share of that, or the small stack. The hot part is then compiled with what the run entered.
//  3. The whole module, compiled. It is used from then on if that does not help,
//     or if interpreting made a run miss the time limit.
//
// A run has no effect outside its trace, so when one way fails, the run is
// simply done again in the next.
type runner struct {
	tool       sandboxscan.Tool
	loading    sync.Once
	module     *wasi.Module
	err        error
	allowance  int64 // fuel for the interpreter
	needsWhole atomic.Bool

	preparing sync.Mutex
	// programs, and failures to make them, are by engine.
	programs [2]*wasi.Program
	failures [2]error
	hot      hotPart
}

// load meters the module once, and takes up the plan that an earlier scan left in the cache.
func (r *runner) load(ctx context.Context) error {
	// Not under ctx, so that parsing is timed as the sandbox's work and not the detector's.
	parsed, err := wasm.Parsed.Of(context.Background(), r.tool)
	if err != nil {
		return err
	}
	r.loading.Do(func() {
		r.module, r.err = wasi.Load(ctx, parsed, meter.WithCoverage)
		if r.err != nil {
			return
		}
		plan := r.module.Plan()
		r.hot.functions, r.hot.planned = plan.Functions, plan.Functions != nil
		r.needsWhole.Store(plan.Whole)
	})
	return r.err
}

func (r *runner) run(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
	stop := timing.StartPreparing(ctx)
	err := r.load(ctx)
	stop()
	if err != nil {
		return sandboxscan.Trace{}, err
	}
	isLarge := len(world.Files) > maxInterpretedFiles || worlds.FileBytes(world) > maxInterpretedData
	if r.needsWhole.Load() || r.module.MostLocals > maxInterpretedLocals || isLarge {
		return r.runWhole(ctx, world)
	}
	hot, err := r.hot.current(ctx, r.module)
	for err == nil {
		var trace sandboxscan.Trace
		trace, err = r.runInPart(ctx, hot, world)
		if !errors.Is(err, errOutgrown) {
			return trace, err
		}
		if trace.End.Limit == sandboxscan.LimitTimeout { // which each further attempt might wait for again
			return r.runWhole(ctx, world)
		}
		hot, err = r.hot.enlarged(ctx, r.module, hot)
		if hot == nil && err == nil {
			return r.runWhole(ctx, world)
		}
	}
	return sandboxscan.Trace{}, err
}

// errOutgrown says that a run needs more than the interpreter can give.
var errOutgrown = errors.New("the run has outgrown the interpreter")

// runInPart makes a run in the hot part, which may be nil, or else in the interpreter.
func (r *runner) runInPart(ctx context.Context, hot *wasi.Program, world sandboxscan.World) (sandboxscan.Trace, error) {
	budget := uint64(max(0, min(r.allowance-r.hot.spent(), r.allowance/fewestInterpretedRuns)))
	if hot != nil {
		interpreter := func() (*wasi.Program, error) { return r.program(ctx, wasi.Interpreter) }
		trace, outcome, err := record(ctx, hot.With(wasi.Detours{Interpreter: interpreter, Fuel: budget}), world)
		r.hot.learn(r.module, outcome.Entered, outcome.DetourFuel)
		trapped := trace.End.Status == sandboxscan.Trapped
		wasSlowed := trace.End.Limit == sandboxscan.LimitTimeout && outcome.DetourFuel > 0
		if wasSlowed || trapped && outcome.DetourFuel >= budget {
			return trace, errOutgrown
		}
		if !trapped {
			return trace, err
		}
	}
	if budget == 0 {
		return sandboxscan.Trace{}, errOutgrown
	}
	granted, trial := worlds.WithDefaults(world.Limits).Fuel, world
	trial.Limits.Fuel = min(granted, budget)
	trace, outcome, err := r.runOn(ctx, wasi.Interpreter, trial)
	r.hot.learn(r.module, outcome.Entered, trace.Fuel)
	limit := trace.End.Limit
	if limit == sandboxscan.LimitStack || limit == sandboxscan.LimitTimeout || limit == sandboxscan.LimitFuel && trial.Limits.Fuel < granted {
		return trace, errOutgrown
	}
	return trace, err
}

func (r *runner) runWhole(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
	r.needsWhole.Store(true)
	trace, _, err := r.runOn(ctx, wasi.Compiler, world)
	return trace, err
}

func (r *runner) runOn(ctx context.Context, engine wasi.Engine, world sandboxscan.World) (sandboxscan.Trace, wasi.Outcome, error) {
	program, err := r.program(ctx, engine)
	if err != nil {
		return sandboxscan.Trace{}, wasi.Outcome{}, err
	}
	return record(ctx, program, world)
}

func (r *runner) program(ctx context.Context, engine wasi.Engine) (program *wasi.Program, err error) {
	r.preparing.Lock()
	defer r.preparing.Unlock()
	if r.programs[engine] != nil || r.failures[engine] != nil {
		return r.programs[engine], r.failures[engine]
	}
	defer timing.StartPreparing(ctx)()
	program, err = r.module.Prepare(ctx, engine)
	if ctx.Err() == nil { // a cancelled attempt says nothing about the module
		r.programs[engine], r.failures[engine] = program, err
	}
	if err == nil && engine == wasi.Compiler {
		r.module.Remember(wasi.Plan{Whole: true})
		r.programs[wasi.Interpreter] = nil // which no later run needs
	}
	return program, err
}
