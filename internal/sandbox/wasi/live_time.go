package wasi

import (
	"math"
	"time"

	"github.com/sandboxscan/sandboxscan"
)

// A tool that waits by trying again and again does not say how long it wants to
// wait. After freeSpins tries, we pause it on each, for one pauseStep longer every
// time, up to a delay that its timers can bear. Input ends a pause at once.
const (
	freeSpins    = 100
	pauseStep    = 20 * time.Microsecond
	longestPause = 20 * time.Millisecond
)

// retryGap is the fuel that counts as work between two attempts. An idle turn of Go's scheduler takes up to 9,000.
const retryGap = 20_000

// liveTime is the timeline of a server, whose waits are real.
type liveTime struct {
	started time.Time
	// virtual, if set, is the clock that the tool reads in place of the real one.
	virtual   *clock
	cancelled <-chan struct{}
	input     *liveInput
	timer     *time.Timer
	retries   spinCounter
}

func (t *liveTime) read(id uint32) uint64 {
	switch {
	case t.virtual != nil:
		return t.virtual.read(id)
	case id == realtimeClock:
		return uint64(time.Now().UnixNano())
	}
	return uint64(uptime + time.Since(t.started))
}

func (t *liveTime) move(fuelUsed uint64) {
	if t.virtual == nil {
		return
	}
	if reads := t.virtual.reads.count(fuelUsed, spinGap); reads > spinReads {
		t.idle(uint64(waitStep), false)
	}
}

func (t *liveTime) idle(nanoseconds uint64, forInput bool) (waited uint64) {
	if nanoseconds == 0 || forInput && t.input.ready() {
		return 0
	}
	var chunks <-chan []byte
	if forInput {
		chunks = t.input.chunks
	}
	var timeout <-chan time.Time
	if nanoseconds <= math.MaxInt64 {
		t.timer.Reset(time.Duration(nanoseconds))
		defer t.timer.Stop()
		timeout = t.timer.C
	}
	select {
	case chunk, more := <-chunks:
		t.input.accept(chunk, more)
		return 0
	case <-timeout:
		if t.virtual != nil {
			t.virtual.elapsed += time.Duration(nanoseconds)
		}
		return nanoseconds
	case <-t.cancelled:
		panic(halt{sandboxscan.Ending{Status: sandboxscan.Closed}})
	}
}

// yield costs nothing to a tool that has work to do.
func (t *liveTime) yield(fuelUsed uint64) {
	steps := t.retries.count(fuelUsed, retryGap) - freeSpins
	if steps <= 0 {
		return
	}
	pause := min(time.Duration(steps)*pauseStep, longestPause)
	// Input that the tool leaves unread is not what it waits for.
	if waited := t.idle(uint64(pause), !t.input.ready()); waited == 0 {
		t.retries.spins = 0
	}
}

func (t *liveTime) inputReady() bool { return t.input.ready() }

func (t *liveTime) awaitRead(nonblocking bool, fuelUsed uint64) bool {
	switch {
	case t.input.ready():
		t.retries.spins = 0
	case nonblocking:
		t.yield(fuelUsed)
	default:
		t.idle(forever, true)
	}
	return t.input.ready()
}
