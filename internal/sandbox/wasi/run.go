package wasi

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/memfs"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

// Streams connect a running tool to whoever drives and observes it.
type Streams struct {
	// Stdin may be a [Lockstep], for [Program.Run].
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Observe        func(sandboxscan.Event)
}

// An Outcome is the part of a trace that does not come through the streams.
type Outcome struct {
	End      sandboxscan.Ending
	Fuel     uint64
	Coverage *sandboxscan.Coverage
	LookedUp []string
	// Entered is for choosing what to compile.
	Entered meter.Functions
	// Files are as the tool left them.
	Files *memfs.FS
}

// A process is the state of one run.
type process struct {
	ctx      context.Context
	streams  Streams
	limits   sandboxscan.Limits
	deadline time.Time
	ordinary bool

	args, environ []string
	time          timeline
	random        io.Reader
	scratch       *memfs.FS // the files in memory
	files         vfs.Tree  // all that the tool sees
	descriptors   []*descriptor

	memory   linearMemory
	tank     api.MutableGlobal
	issued   uint64 // all the fuel put in the tank so far
	entries  uint64 // in all tables
	output   uint64
	current  call
	coverage *sandboxscan.Coverage
	lookedUp []string
	entered  meter.Functions
}

// Run runs the program to its end with what the world grants. The world's
// script is the caller's to play, through the streams.
func (prog *Program) Run(ctx context.Context, world sandboxscan.World, streams Streams) (Outcome, error) {
	around, err := simulate(world, streams.Stdin)
	if err != nil {
		return Outcome{}, err
	}
	p, err := newProcess(ctx, world, streams, around)
	if err != nil {
		return Outcome{}, err
	}
	if err := p.mount(p.scratch); err != nil {
		return Outcome{}, err
	}
	failure := p.execute(prog)
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	end, err := p.ending(prog.module, failure)
	return Outcome{End: end, Fuel: min(p.fuelUsed(), p.limits.Fuel), Coverage: p.coverage, LookedUp: p.lookedUp, Entered: p.entered, Files: p.scratch}, err
}

func (p *process) execute(prog *Program) error {
	if limit, exceeded := p.admit(prog.module); exceeded {
		return stoppedBy(limit)
	}
	ctx := experimental.WithMemoryAllocator(context.WithValue(p.ctx, processKey{}, p), &p.memory)
	defer p.memory.Free() // which wazero does not do if instantiating fails
	// wazero's own random source is never read, and is slow to seed.
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions().WithRandSource(p.random)
	instance, err := prog.runtime.InstantiateModule(ctx, prog.compiled, config)
	if err != nil {
		// Imports were checked, so this is a segment that does not fit.
		return halt{sandboxscan.Ending{Status: sandboxscan.Trapped, Trap: firstLine(err)}}
	}
	defer instance.Close(ctx)
	defer p.readCoverage(ctx, prog.module.metered, instance)
	p.tank = instance.ExportedGlobal(prog.module.metered.Tank).(api.MutableGlobal)

	entries := []string{entryPoint}
	if start := prog.module.metered.Start; start != "" {
		entries = []string{start, entryPoint}
	}
	for _, name := range entries {
		function := instance.ExportedFunction(name)
		if len(function.Definition().ParamTypes()) > 0 {
			return wasm.Unsupported("the module's start function takes parameters", "build it as a WASI command")
		}
		if _, err := function.Call(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *process) readCoverage(ctx context.Context, metered *meter.Module, instance api.Module) {
	read, stack := instance.ExportedFunction(metered.ReadProbes), []uint64{0}
	var err error
	set := func(first int) uint64 {
		stack[0] = uint64(first)
		if err = cmp.Or(err, read.CallWithStack(ctx, stack)); err != nil {
			return 0
		}
		return stack[0]
	}
	if coverage, entered := metered.Coverage(set), metered.Entered(set); err == nil {
		p.coverage, p.entered = coverage, entered
	}
}

// A halt ends a run from inside a host call, as a panic that wazero returns as an error.
type halt struct{ end sandboxscan.Ending }

func (h halt) Error() string { return string(h.end.Status) }

func stoppedBy(limit sandboxscan.Limit) halt {
	return halt{sandboxscan.Ending{Status: sandboxscan.Stopped, Limit: limit}}
}

// ending turns what wazero returned into data, or into an error if we failed.
func (p *process) ending(m *Module, failure error) (sandboxscan.Ending, error) {
	end := sandboxscan.Ending{Status: sandboxscan.Exited}
	h, halted := errors.AsType[halt](failure)
	switch {
	case p.fuelUsed() > p.limits.Fuel:
		// The tool ran dry after its last check, so the rest does not count.
		end = stoppedBy(sandboxscan.LimitFuel).end
	case failure == nil:
	case halted:
		end = h.end
	case firstLine(failure) == "stack overflow", firstLine(failure) == "wasm error: stack overflow":
		end = stoppedBy(sandboxscan.LimitStack).end
	default:
		cause, trapped := strings.CutPrefix(firstLine(failure), "wasm error: ")
		if !trapped {
			return sandboxscan.Ending{}, failure
		}
		end = sandboxscan.Ending{Status: sandboxscan.Trapped, Trap: cause}
	}
	if end.Status == sandboxscan.Trapped {
		p.streams.Observe(p.trapEvent(m, end.Trap, failure))
	}
	return end, nil
}

// wazero gives a trap's place only in its message. With the name section
// dropped, each of the tool's frames is there as ".$INDEX(".
var innermostFrame = regexp.MustCompile(`wasm stack trace:\n\t(?:\.\$(\d+)\(|(` + hostModule + `))`)

func (p *process) trapEvent(m *Module, cause string, failure error) sandboxscan.Event {
	event := sandboxscan.Event{Kind: sandboxscan.EventTrap, Call: "instantiate", Result: cause}
	switch frame := innermostFrame.FindStringSubmatch(failure.Error()); {
	case frame == nil:
	case frame[2] != "":
		event.Call, event.Args = p.current.name, p.memory.fault
	default:
		metered, _ := strconv.ParseUint(frame[1], 10, 32)
		index := m.metered.OriginalIndex(uint32(metered))
		event.Call = m.metered.Names[index]
		event.Args = map[string]string{"function": strconv.Itoa(int(index))}
	}
	return event
}
