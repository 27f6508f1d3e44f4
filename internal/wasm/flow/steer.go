package flow

// wholeFunction stands for the loop in which a function is called.
const wholeFunction = 0

// steer deals with a branch on a bit of a source. One such branch tells a
// fact. In a loop it can spell the source out, so all that the loop writes is
// taken to carry it.
func (a *analysis) steer(by inputSet) {
	c := a.node.context
	if by == 0 || a.block.isCheck() {
		return
	}
	loop := c.graph.loopOf(a.block)
	if (loop != wholeFunction || c.isCalledInLoop()) && by&^c.steered[loop] != 0 {
		c.steered[loop] |= by
		c.markAll()
	}
}

func (c *callContext) isCalledInLoop() bool {
	return c.parent != nil && (c.parent.graph.loopOf(c.block) != 0 || c.parent.isCalledInLoop())
}

// steering returns the sources that decide whether the current block runs.
func (a *analysis) steering() inputSet {
	c := a.node.context
	if len(c.steered) == 0 {
		return c.inherited
	}
	return c.inherited | c.steered[wholeFunction] | c.steered[c.graph.loopOf(a.block)]
}
