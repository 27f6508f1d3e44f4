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
	// Repeatable takes randomness from the world's seed, and starts the clock at the
	// world's time. The clock then moves only by waits that ran their full length,
	// so it does not show how long input took to come.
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
	waits := &liveTime{started: time.Now(), cancelled: ctx.Done(), timer: time.NewTimer(math.MaxInt64)}
	p := &process{ctx: ctx, streams: live.Streams, time: waits, random: rand.Reader}
	if live.Repeatable {
		virtual, err := newClock(world.Clock, 0)
		if err != nil {
			return sandboxscan.Ending{}, err
		}
		waits.virtual, p.random = &virtual, seeded(world.Seed)
	}
	waits.input = readAhead(ctx, live.Stdin)
	p.streams.Stdin = awaitedInput{waits.input}
	world.Limits.Fuel, world.Limits.Output, world.Limits.Timeout = math.MaxUint64, math.MaxUint64, math.MaxInt64
	if err := p.enter(world); err != nil {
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
