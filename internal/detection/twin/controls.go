package twin

import (
	"crypto/sha256"

	"github.com/sandboxscan/sandboxscan"
)

// controls are further runs of the base world, for a tool whose runs are not
// repeatable. What they all have in common is steady, and the rest is noise.
// The filters of all parts share them.
type controls struct {
	// fresh has no cache, so it runs a world anew each time.
	fresh *Tester
	world sandboxscan.World
	runs  []sandboxscan.Trace
	// repeats are further runs of each twin world. A control runs before each of
	// them, and checks counts those. So if the output changes with the clock, a
	// control shows the change too, and it cannot pass for the secret's effect.
	repeats map[[sha256.Size]byte][]sandboxscan.Trace
	checks  map[[sha256.Size]byte]int
	// changed are the keys of the fields that some twin has been seen to change.
	changed map[string]bool
	held    int // bytes
}

// newControls adds two controls to the base run. The twin world has just been run.
func newControls(t *Tester, world sandboxscan.World, trace sandboxscan.Trace, twin sandboxscan.World) *controls {
	return &controls{
		fresh: t, world: world, runs: append([]sandboxscan.Trace{trace}, t.RunAll(world, world)...),
		repeats: map[[sha256.Size]byte][]sandboxscan.Trace{}, checks: map[[sha256.Size]byte]int{identity(twin): 1}, changed: map[string]bool{},
	}
}

// checkAfter makes sure that a control has run since a twin's run number n, from 0.
func (c *controls) checkAfter(twin [sha256.Size]byte, n int) {
	if c.checks[twin] == n {
		c.runs = append(c.runs, c.run(c.world))
		c.checks[twin]++
	}
}

// repeat returns a twin's run number n, from 1.
func (c *controls) repeat(twin sandboxscan.World, n int) sandboxscan.Trace {
	key := identity(twin)
	if len(c.repeats[key]) < n {
		c.repeats[key] = append(c.repeats[key], c.run(twin))
	}
	return c.repeats[key][n-1]
}

// run counts the memory of a trace twice, since a filter keeps a copy of its fields.
func (c *controls) run(world sandboxscan.World) sandboxscan.Trace {
	trace := c.fresh.RunAll(world)[0]
	c.held += 2 * sizeOf(trace)
	c.fresh.limitMemory(world, c.held)
	return trace
}
