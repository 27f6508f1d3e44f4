package wasi

import (
	"context"
	"crypto/rand"
	"math"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/hostfs"
)

// Live is what a server has of the real machine.
type Live struct {
	// Stdin is an ordinary reader, which may block. Any error ends the input.
	Streams
	// Folders are folders or single files of the host, seen at the same paths.
	Folders []sandboxscan.Folder
	// Hide are paths of the host that are never shown, even inside those folders.
	Hide []string
	// Repeatable takes randomness from the world's seed, and starts the clock at
	// the world's. It then moves only by the time-outs that ran out.
	Repeatable bool
}

// Serve runs the program until it ends, or until ctx is cancelled, which gives
// the status [sandboxscan.Closed]. Of the world's limits, only those on memory
// and file space hold.
//
// It cannot interrupt the caller's streams: it returns only once a write has,
// and one goroutine stays in a read until Stdin is closed.
func (prog *Program) Serve(ctx context.Context, world sandboxscan.World, live Live) (sandboxscan.Ending, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	around, err := live.surroundings(ctx, world)
	if err != nil {
		return sandboxscan.Ending{}, err
	}
	world.Limits.Fuel, world.Limits.Output, world.Limits.Timeout = math.MaxUint64, math.MaxUint64, math.MaxInt64
	p, err := newProcess(ctx, world, live.Streams, around)
	if err != nil {
		return sandboxscan.Ending{}, err
	}
	files, err := hostfs.Mount(p.scratch, live.Folders, live.Hide)
	if err != nil {
		return sandboxscan.Ending{}, err
	}
	defer files.Close()
	if err := p.mount(files); err != nil {
		return sandboxscan.Ending{}, err
	}
	defer p.closeDescriptors()
	failure := p.execute(prog)
	if ctx.Err() != nil {
		return sandboxscan.Ending{Status: sandboxscan.Closed}, nil
	}
	return p.ending(prog.module, failure)
}

func (live Live) surroundings(ctx context.Context, world sandboxscan.World) (surroundings, error) {
	clock, random := liveClock(realClock{time.Now()}), rand.Reader
	if live.Repeatable {
		start, err := newClock(world.Clock, 0)
		if err != nil {
			return surroundings{}, err
		}
		clock, random = &repeatableClock{start}, seeded(world.Seed)
	}
	input := readAhead(ctx, live.Stdin)
	return surroundings{time: newLiveTime(ctx, clock, input), random: random, stdin: awaitedInput{input}}, nil
}
