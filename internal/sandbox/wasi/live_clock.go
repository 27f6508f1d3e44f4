package wasi

import "time"

// A liveClock is what a tool reads while its waits are real.
type liveClock interface {
	read(id uint32) uint64
	// timedOut says that a wait has run its full length.
	timedOut(after time.Duration)
	// stalls reports whether the tool keeps reading a clock that only a wait can move.
	stalls(fuelUsed uint64) bool
}

type realClock struct{ start time.Time }

func (c realClock) read(id uint32) uint64 {
	if id == realtimeClock {
		return uint64(time.Now().UnixNano())
	}
	return uint64(uptime + time.Since(c.start))
}

func (realClock) timedOut(time.Duration) {}

func (realClock) stalls(uint64) bool { return false }

// A repeatableClock does not show how long input took to come.
type repeatableClock struct{ clock }

func (c *repeatableClock) timedOut(after time.Duration) { c.elapsed += after }
