package wasi

import (
	"io"
	"math"
	"time"

	"github.com/sandboxscan/sandboxscan"
)

// A Lockstep is an input whose writer acts only while the tool is idle, on the
// tool's clock. So a conversation repeats exactly.
type Lockstep interface {
	io.Reader
	// Ready reports whether there is something to read, or the end of the input.
	Ready() bool
	// Turn lets the writer act, and returns the time of its next turn.
	Turn(now time.Duration) (next time.Duration, more bool)
}

const forever = math.MaxUint64

type peer struct {
	Lockstep
	// refusedAt is the fuel used when a read last found nothing.
	refusedAt uint64
}

// A lockstepInput marks the descriptors of that input, and never waits.
type lockstepInput struct{ process *process }

func (in lockstepInput) Read(buffer []byte) (int, error) { return in.process.peer.Read(buffer) }

func (p *process) isLockstep(d *descriptor) bool {
	if d == nil {
		return false
	}
	stream, _ := d.stream.(device)
	_, is := stream.Reader.(lockstepInput)
	return is
}

// idle lets time pass, or less of it if input comes and is waited for. It returns how much did.
func (p *process) idle(nanoseconds uint64, forInput bool) (waited uint64) {
	if p.peer.Lockstep == nil {
		p.clock.sleep(nanoseconds)
		return nanoseconds
	}
	for waited < nanoseconds {
		next, more := p.peer.Turn(p.clock.elapsed)
		if !more {
			panic(halt{sandboxscan.Ending{Status: sandboxscan.Closed}})
		}
		if forInput && p.peer.Ready() {
			break
		}
		step := min(nanoseconds-waited, uint64(next-p.clock.elapsed))
		p.clock.sleep(step)
		waited += step
	}
	return waited
}

// awaitRead reports whether there is input. A tool that blocks in the read is
// idle, and so is one that does little but try again.
func (p *process) awaitRead(nonblocking bool) bool {
	switch used := p.fuelUsed(); {
	case p.peer.Ready():
	case !nonblocking:
		p.idle(forever, true)
	case used-p.peer.refusedAt < spinGap:
		p.idle(uint64(waitStep), true)
	default:
		p.peer.refusedAt = used
	}
	return p.peer.Ready()
}
