package wasi

import (
	"io"
	"math"
)

const forever = math.MaxUint64

// A timeline tells a tool the time, and does its waiting. There are two: virtualTime
// for a scan, and liveTime for a server. Some methods take the fuel used so far, to
// tell a tool that is working from a tool that only keeps trying again.
type timeline interface {
	// read returns the nanoseconds on one of the clocks.
	read(id uint32) uint64
	// move comes before each read of a clock by the tool itself.
	move(fuelUsed uint64)
	// idle lets time pass, and with forInput returns early when input comes.
	// The caller treats each time-out of at most waited as run out.
	idle(nanoseconds uint64, forInput bool) (waited uint64)
	// yield is the tool's sched_yield.
	yield(fuelUsed uint64)
	// inputReady reports whether an awaitedInput has something to read, or has ended.
	inputReady() bool
	// awaitRead does the waiting for a read of that input, and then reports whether it is ready.
	awaitRead(nonblocking bool, fuelUsed uint64) bool
}

// An awaitedInput never blocks, and is read only once the timeline says that it is ready.
type awaitedInput struct{ io.Reader }

func (d *descriptor) isAwaited() bool {
	if d == nil {
		return false
	}
	stream, _ := d.stream.(device)
	_, is := stream.Reader.(awaitedInput)
	return is
}

// A spinCounter counts a tool's attempts in a row with less than a gap of fuel between them.
type spinCounter struct {
	lastAt uint64 // in fuel
	spins  int
}

func (s *spinCounter) count(fuelUsed, gap uint64) int {
	s.spins++
	if fuelUsed-s.lastAt >= gap {
		s.spins = 0
	}
	s.lastAt = fuelUsed
	return s.spins
}

func (p *process) clockResGet(c *call) errno {
	if c.u32(0) > lastClock {
		return eInval
	}
	p.memory.putU64(c.u32(1), 1)
	return success
}

func (p *process) clockTimeGet(c *call) errno {
	if c.u32(0) > lastClock {
		return eInval
	}
	p.time.move(p.fuelUsed())
	p.memory.putU64(c.u32(2), p.time.read(c.u32(0)))
	return success
}

// schedYield counts as waiting: Go's runtime yields in a loop, and never
// sleeps, once a goroutine waits for a signal.
func (p *process) schedYield(*call) errno {
	p.time.yield(p.fuelUsed())
	return success
}

func (p *process) now() uint64 { return p.time.read(realtimeClock) }
