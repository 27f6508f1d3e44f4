package wasi

import (
	"context"
	"math"
	"time"

	"github.com/sandboxscan/sandboxscan"
)

// A tool that spins does not say when its next timer is due. So after
// freeSpins, each pause is a step longer than the last, up to a lateness that
// a timer can bear. Input ends a pause at once.
const (
	freeSpins    = 100
	pauseStep    = 20 * time.Microsecond
	longestPause = 20 * time.Millisecond
)

// retryGap is the fuel that counts as work between two attempts. An idle turn of Go's scheduler takes up to 9,000.
const retryGap = 20_000

// liveTime is the timeline of a server, whose waits are real.
type liveTime struct {
	liveClock
	cancelled <-chan struct{}
	input     *liveInput
	timer     *time.Timer
	retries   spinCounter
}

func newLiveTime(ctx context.Context, clock liveClock, input *liveInput) *liveTime {
	return &liveTime{liveClock: clock, cancelled: ctx.Done(), input: input, timer: time.NewTimer(math.MaxInt64)}
}

func (t *liveTime) move(fuelUsed uint64) {
	if t.stalls(fuelUsed) {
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
		t.timedOut(time.Duration(nanoseconds))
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
	if t.idle(uint64(pause), !t.input.ready()) == 0 {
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
