package twin

import (
	"crypto/sha256"

	"github.com/sandboxscan/sandboxscan"
)

// controls are runs of a noisy tool in the given world. What they all have in
// common is steady, and the rest is noise.
type controls struct {
	// fresh runs a world anew, however often it has been.
	fresh *Tester
	world sandboxscan.World
	runs  []sandboxscan.Trace
	// repeats are further runs of twins. Each follows a control, which follows
	// the twin's earlier run, so that a clock cannot pass for the secret.
	repeats map[[sha256.Size]byte][]sandboxscan.Trace
	checks  map[[sha256.Size]byte]int
	// changed are the keys of the fields that some twin has been seen to change.
	changed map[string]bool
	held    int // bytes
}

// newControls follows the run of a first twin.
func newControls(t *Tester, world sandboxscan.World, trace sandboxscan.Trace, twin sandboxscan.World) *controls {
	return &controls{
		fresh: t, world: world, runs: append([]sandboxscan.Trace{trace}, t.RunAll(world, world)...),
		repeats: map[[sha256.Size]byte][]sandboxscan.Trace{}, checks: map[[sha256.Size]byte]int{identity(twin): 1}, changed: map[string]bool{},
	}
}

// check makes sure that there is a control after a twin's run number n, from 0.
func (c *controls) check(twin [sha256.Size]byte, n int) {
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

// run counts a run twice, since a filter keeps its fields as well.
func (c *controls) run(world sandboxscan.World) sandboxscan.Trace {
	trace := c.fresh.RunAll(world)[0]
	c.held += 2 * sizeOf(trace)
	c.fresh.hold(c.held)
	return trace
}
