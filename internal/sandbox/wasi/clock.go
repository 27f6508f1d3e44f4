package wasi

import (
	"fmt"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const (
	realtimeClock = 0
	lastClock     = 3 // after the monotonic one and two of CPU time

	// uptime is where the other clocks start. Go's runtime refuses zero.
	uptime = time.Hour

	// A tool that reads the clock spinReads times, with under spinGap fuel
	// from each to the next, is waiting for it to move.
	spinReads = 1000
	spinGap   = 5000
	waitStep  = time.Millisecond

	slowestPace = time.Minute
)

// A clock with no pace moves only while the tool waits. One that moves with the
// work done lets that change the times that a tool prints.
type clock struct {
	start time.Time
	pace  time.Duration
	// elapsed is the time spent waiting, and worked that spent otherwise, as of the last read.
	elapsed, worked time.Duration

	reads spinCounter
}

func newClock(start time.Time, pace time.Duration) (clock, error) {
	if start.IsZero() {
		start = worlds.DefaultStart
	}
	// Later, the longest sleep would overflow a count of nanoseconds.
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
	if c.stalls(fuelUsed) {
		c.sleep(uint64(waitStep))
	}
}

func (c *clock) stalls(fuelUsed uint64) bool { return c.reads.count(fuelUsed, spinGap) > spinReads }
