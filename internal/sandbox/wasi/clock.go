package wasi

import (
	"fmt"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const (
	realtimeClock = 0
	lastClock     = 3 // 1 is the monotonic clock, and 2 and 3 count CPU time

	// uptime is where the other clocks start. Go's runtime refuses zero.
	uptime = time.Hour

	// A tool that reads the clock spinReads times, with under spinGap fuel
	// from each to the next, is waiting for it to move.
	spinReads = 1000
	spinGap   = 5000
	waitStep  = time.Millisecond

	slowestPace = time.Minute
)

// A clock is the virtual clock of a scan. It never looks at the real time, so a
// run repeats exactly. It moves in three ways:
//
//   - A sleep adds its length at once.
//   - A tool that waits by reading the clock in a tight loop would never end, so
//     after spinReads such reads each further one adds waitStep.
//   - With a pace, it also moves by that much for each million fuel used. That is
//     not the default, because the work done on a secret would then change
//     every time that the tool prints.
type clock struct {
	start time.Time
	pace  time.Duration
	// elapsed is the time spent waiting. worked is what the pace had added at the last read.
	elapsed, worked time.Duration

	reads spinCounter
}

func newClock(start time.Time, pace time.Duration) (clock, error) {
	if start.IsZero() {
		start = worlds.DefaultStart
	}
	// From a later start, the longest sleep would overflow a count of nanoseconds.
	if start.Unix() < 0 || start.Year() > 2150 {
		return clock{}, fmt.Errorf("invalid world: the clock is at %s, and must be in the years 1970 to 2150", start.Format(time.DateOnly))
	}
	if pace < 0 || pace > slowestPace {
		return clock{}, fmt.Errorf("invalid world: the clock's pace is %s, and must be from 0 to %s", pace, slowestPace)
	}
	return clock{start: start, pace: pace}, nil
}

func (c *clock) read(id uint32) uint64 {
	if id == realtimeClock {
		return uint64(c.start.Add(c.elapsed + c.worked).UnixNano())
	}
	return uint64(uptime + c.elapsed + c.worked)
}

func (c *clock) sleep(nanoseconds uint64) {
	if nanoseconds > uint64(maxSleep-c.elapsed) {
		panic(stoppedBy(sandboxscan.LimitSleep))
	}
	c.elapsed += time.Duration(nanoseconds)
}

func (c *clock) move(fuelUsed uint64) {
	const year = 365 * 24 * time.Hour
	c.worked = time.Duration(min(float64(year), float64(fuelUsed)*float64(c.pace)/1e6))
	if reads := c.reads.count(fuelUsed, spinGap); reads > spinReads {
		c.sleep(uint64(waitStep))
	}
}
