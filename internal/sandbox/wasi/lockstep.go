package wasi

import (
	"io"
	"time"

	"github.com/sandboxscan/sandboxscan"
)

// A Lockstep is a standard input whose writer takes turns with the tool: it acts
// only while the tool waits, and goes by the tool's virtual clock. Nothing then
// depends on how threads are scheduled, so a conversation repeats exactly.
type Lockstep interface {
	io.Reader
	// Ready reports whether there is something to read, or the end of the input.
	Ready() bool
	// Turn lets the writer act, and returns when it next wants a turn, or false if it is done.
	Turn(now time.Duration) (next time.Duration, more bool)
}

// virtualTime is the timeline of a scan, in which waiting costs no real time.
type virtualTime struct {
	clock
	peer Lockstep // nil if the input is always ready
	// refusedAt is the fuel used when a read last found nothing.
	refusedAt uint64
}

// idle gives the peer a turn, and moves the clock on to the peer's next turn or
// the end of the wait, whichever is first. It repeats that until the wait is over.
func (t *virtualTime) idle(nanoseconds uint64, forInput bool) (waited uint64) {
	if t.peer == nil {
		t.sleep(nanoseconds)
		return nanoseconds
	}
	for waited < nanoseconds {
		next, more := t.peer.Turn(t.elapsed)
		if !more {
			panic(halt{sandboxscan.Ending{Status: sandboxscan.Closed}})
		}
		if forInput && t.peer.Ready() {
			break
		}
		step := min(nanoseconds-waited, uint64(next-t.elapsed))
		t.sleep(step)
		waited += step
	}
	return waited
}

func (t *virtualTime) yield(uint64) { t.idle(uint64(waitStep), false) }

func (t *virtualTime) inputReady() bool { return t.peer.Ready() }

// awaitRead counts a blocking read as waiting. A non-blocking read counts as a
// short wait only if the tool has done little since its last read found nothing.
func (t *virtualTime) awaitRead(nonblocking bool, fuelUsed uint64) bool {
	switch {
	case t.peer.Ready():
	case !nonblocking:
		t.idle(forever, true)
	case fuelUsed-t.refusedAt < spinGap:
		t.idle(uint64(waitStep), true)
	default:
		t.refusedAt = fuelUsed
	}
	return t.peer.Ready()
}
