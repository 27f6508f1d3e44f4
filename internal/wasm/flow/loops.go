package flow

import (
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// wholeFunction is the loop number of a block that is in no loop. If the function is
// called in a loop, all of it counts as the body of that loop.
const wholeFunction = 0

// steer is called at a branch, with the inputs of which the branch gives away a bit. One
// such branch tells only a fact. In a loop it can spell an input out, so the input is said
// to steer the loop, and all that the loop writes is taken to carry it.
func (a *analysis) steer(by inputSet) {
	c := a.context
	if by == 0 || a.block.isCheck() {
		return
	}
	loop := c.graph.loopOf(a.block)
	if (loop != wholeFunction || c.isCalledInLoop()) && by&^c.steered[loop] != 0 {
		c.steered[loop] |= by
		c.markAll()
	}
}

func (p position) isInLoop() bool { return p.context.graph.loopOf(p.block) != wholeFunction }

func (c *callContext) isCalledInLoop() bool {
	from := c.caller.context
	return from != nil && (c.caller.isInLoop() || from.isCalledInLoop())
}

// steering returns the inputs that decide whether the current block runs.
func (a *analysis) steering() inputSet {
	c := a.context
	if len(c.steered) == 0 {
		return c.inherited
	}
	return c.inherited | c.steered[wholeFunction] | c.steered[c.graph.loopOf(a.block)]
}

// loopOf returns a number for the outermost loop that a block is in, or wholeFunction.
// A loop is a set of blocks that can all reach each other.
func (g *graph) loopOf(b *block) int {
	if g.loops != nil {
		return g.loops[b.index]
	}
	g.loops = make([]int, len(g.blocks))
	branches := simple.NewDirectedGraph()
	for _, from := range g.blocks {
		for _, e := range from.exits {
			if e.to == from { // gonum takes no edge from a node to itself
				g.loops[from.index] = from.index + 1
			} else if e.to != nil {
				branches.SetEdge(simple.Edge{F: simple.Node(from.index), T: simple.Node(e.to.index)})
			}
		}
	}
	for _, loop := range topo.TarjanSCC(branches) {
		for _, n := range loop {
			if len(loop) > 1 {
				g.loops[n.ID()] = int(loop[0].ID()) + 1
			}
		}
	}
	return g.loops[b.index]
}

// isCheck reports whether a block's branch only guards against a failure, as a bounds check does.
func (b *block) isCheck() bool {
	const farthest = 4
	return slices.ContainsFunc(b.exits, func(e exit) bool {
		for next, n := e.to, 0; next != nil && n < farthest; next, n = next.exits[0].to, n+1 {
			if len(next.exits) != 1 {
				return next.stops
			}
		}
		return false
	})
}
