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
	// Entered is the functions that ran, from which a caller can choose what to compile.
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
	ordinary bool // see [sandboxscan.World.Ordinary]

	args, environ []string
	time          timeline
	random        io.Reader
	scratch       *memfs.FS // the files in memory
	files         vfs.Tree  // all that the tool sees
	descriptors   []*descriptor

	memory  linearMemory
	tank    api.MutableGlobal // the fuel that the metered code counts down
	issued  uint64            // all the fuel put in the tank so far
	entries uint64            // in all tables
	output  uint64            // bytes so far
	current call
	outcome Outcome // filled in as the run goes
}

// Run runs the program to its end with what the world grants. The world's
// script is the caller's to play, through the streams.
func (prog *Program) Run(ctx context.Context, world sandboxscan.World, streams Streams) (Outcome, error) {
	clock, err := newClock(world.Clock, world.Pace)
	if err != nil {
		return Outcome{}, err
	}
	peer, inLockstep := streams.Stdin.(Lockstep)
	if inLockstep {
		streams.Stdin = awaitedInput{peer}
	}
	p := &process{ctx: ctx, streams: streams, time: &virtualTime{clock: clock, peer: peer}, random: seeded(world.Seed)}
	if err := p.enter(world); err != nil {
		return Outcome{}, err
	}
	if err := p.mount(p.scratch); err != nil {
		return Outcome{}, err
	}
	failure := p.execute(prog)
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	p.outcome.Fuel, p.outcome.Files = min(p.fuelUsed(), p.limits.Fuel), p.scratch
	p.outcome.End, err = p.ending(prog.module, failure)
	return p.outcome, err
}

// execute returns whatever ended the run, for ending to interpret.
func (p *process) execute(prog *Program) error {
	if limit, exceeded := p.admit(prog.module); exceeded {
		return stoppedBy(limit)
	}
	ctx := experimental.WithMemoryAllocator(context.WithValue(p.ctx, processKey{}, p), &p.memory)
	defer p.memory.Free() // which wazero does not do if instantiating fails
	// wazero never reads the random source, but would spend time seeding its own.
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

// readCoverage reads the meter's probes, through a function that the meter added to the module.
func (p *process) readCoverage(ctx context.Context, metered *meter.Module, instance api.Module) {
	read, stack := instance.ExportedFunction(metered.ReadProbes), []uint64{0}
	var err error
	set := func(first int) uint64 {
		stack[0] = uint64(first)
		err = cmp.Or(err, read.CallWithStack(ctx, stack))
		if err != nil {
			return 0
		}
		return stack[0]
	}
	coverage, entered := metered.Coverage(set), metered.Entered(set)
	if err == nil {
		p.outcome.Coverage, p.outcome.Entered = coverage, entered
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
		// The fuel ran out after the tool's last check of it, so how the run ended after that does not count.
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
