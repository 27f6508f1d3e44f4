package flow

import "slices"

// A state is what is known at one point in the code. The heap and the static data are
// described once for the whole run, and are in it only as snapshots.
type state struct {
	locals, operands []*value
	// globals are the stack pointer and, in Go, the closure being called.
	globals   [2]*value
	stack     stack
	snapshots snapshots
}

// The indexes in state.globals, which are also those in the module.
const (
	stackPointer = 0
	closure      = 1
)

func (a *analysis) clone(s *state) *state {
	a.spend(1 + (len(s.locals)+len(s.stack))/16)
	return &state{slices.Clone(s.locals), slices.Clone(s.operands), s.globals, slices.Clone(s.stack), s.snapshots}
}

// merge joins s into a state that may still be nil, and reports whether that state grew.
func (a *analysis) merge(into **state, s *state) (grew bool) {
	if *into == nil {
		*into = a.clone(s)
		return true
	}
	old := *into
	requireValid(len(old.operands) == len(s.operands))
	a.spend(1 + (len(s.locals)+len(s.stack))/16)
	for _, pair := range [][2][]*value{{old.locals, s.locals}, {old.operands, s.operands}, {old.globals[:], s.globals[:]}} {
		for i, was := range pair[0] {
			pair[0][i] = join(was, pair[1][i])
			grew = grew || pair[0][i] != was
		}
	}
	changed, work := old.stack.merge(s.stack)
	both, shrank, moreWork := old.snapshots.joined(s.snapshots)
	old.snapshots = both
	a.spend(work + moreWork)
	return changed || grew || shrank
}

// A callContext is a function as called by one chain of calls. It has its own
// states, so the same function can do different things for different callers.
type callContext struct {
	function uint32
	graph    *graph
	// caller is where it was called from. It is zero for a root.
	caller position
	depth  int
	// thread is the callback or root that it runs under, if that can run at any time. It is nil under
	// main and the initialisers. repeats says that the call may be made more than once.
	thread  *callContext
	repeats bool

	// nodes are by block, and nil until the block is reached. None before firstDirty is dirty.
	nodes      []*node
	firstDirty int
	// returned covers the state at each return. It is nil until one is reached.
	returned *state
	callees  map[calleeKey]*callContext

	// top is the stack pointer on entry. variableStarts are the addresses in the frame below
	// it at which a variable is known to start.
	top            int64
	variableStarts []int64
	// steered has, by loop, the inputs whose bits choose the way through it. inherited
	// are those that choose whether this call is made. See steer.
	steered   map[int]inputSet
	inherited inputSet
	// deferred points to the closures that Go's defer has kept.
	deferred *value
}

// A calleeKey tells apart the calls that one context makes. top is the stack pointer.
type calleeKey struct {
	site     int
	function uint32
	top      int64
}

// A node is a block in a context. entry covers every state in which it has been entered,
// and dirty says that it must be run again.
type node struct {
	context *callContext
	block   *block
	entry   *state
	dirty   bool
}

// wake has a node run again, and also the calls that lead to it, since a callee is run only by its caller.
func (n *node) wake() {
	for ; n != nil; n = n.context.caller.node {
		n.context.mark(n)
	}
}

func (c *callContext) mark(n *node) {
	n.dirty, c.firstDirty = true, min(c.firstDirty, n.block.index)
}

func (c *callContext) markAll() {
	for _, n := range c.nodes {
		if n != nil {
			c.mark(n)
		}
	}
}

func (a *analysis) newContext(function uint32, depth int, top int64) *callContext {
	const deepest = 100
	c := &callContext{
		function: function, graph: a.graphOf(function), depth: depth, top: top,
		callees: map[calleeKey]*callContext{}, steered: map[int]inputSet{}, deferred: unknown,
	}
	if depth > deepest {
		panic(errTooLarge)
	}
	c.nodes = make([]*node, len(c.graph.blocks))
	a.spend(len(c.nodes) / 4)
	a.summaryOf(function).followed = true
	return c
}

// enter passes a caller's state and arguments to the first block of a context.
func (a *analysis) enter(c *callContext, from *state, args []*value) {
	locals := slices.Repeat([]*value{zero}, int(a.Body(c.function).Locals))
	copy(locals, args)
	a.flowTo(c, c.graph.blocks[0], &state{locals: locals, globals: from.globals, stack: from.stack, snapshots: from.snapshots})
}

// flowTo joins a state into a block's entry, and marks the block to be run if that grew.
func (a *analysis) flowTo(c *callContext, b *block, s *state) {
	if c.nodes[b.index] == nil {
		c.nodes[b.index] = &node{context: c, block: b}
	}
	n := c.nodes[b.index]
	if a.merge(&n.entry, s) {
		c.mark(n)
	}
}

// solve runs a context's dirty nodes until none is left. It takes the earliest first, so a
// loop settles before the code after it is run.
func (a *analysis) solve(c *callContext) {
	saved := a.position
	for c.firstDirty < len(c.nodes) {
		n := c.nodes[c.firstDirty]
		c.firstDirty++
		if n == nil || !n.dirty {
			continue
		}
		n.dirty = false
		a.position = position{context: c, node: n, block: n.block, state: a.clone(n.entry)}
		for a.block != nil && a.runBlock() {
			a.block = a.leaveBlock()
		}
	}
	a.position = saved
}

// runBlock returns false if the block has a call that is not known to return.
func (a *analysis) runBlock() bool {
	a.spend(len(a.block.code))
	for _, in := range a.block.code {
		a.site = in.Start
		if !a.step(in) {
			return false
		}
	}
	return true
}

// leaveBlock passes the state to each block that may come next. If that is a single block
// with no other way in, there is nothing to join, so it is returned to be run at once.
func (a *analysis) leaveBlock() *block {
	exits, tested := a.block.exits, length{}
	if len(exits) > 1 {
		choice := a.pop()
		tested = choice.length
		a.steer(choice.revealedByBranch() & a.secrets)
		if choice.isConstant() {
			exits = []exit{a.block.choose(choice.number)}
		}
	}
	operands, snapshots := a.state.operands, a.state.snapshots
	for i, e := range exits {
		a.state.snapshots = snapshots
		if tested.of != nil && len(exits) == 2 && (i == 1) == (tested.role == isEmpty) {
			a.assumeEmpty(tested.of)
		}
		requireValid(e.height+e.carry <= len(operands))
		a.state.operands = slices.Concat(operands[:e.height], operands[len(operands)-e.carry:])
		switch {
		case e.to == nil:
			a.leaveFunction(a.context)
		case len(exits) == 1 && e.to.entries == 1 && e.to.index > a.block.index:
			return e.to
		default:
			a.flowTo(a.context, e.to, a.state)
		}
	}
	return nil
}

// leaveFunction joins the state into what a context returns, without its locals and its stack frame.
func (a *analysis) leaveFunction(c *callContext) {
	out := state{operands: slices.Clone(a.state.operands), globals: a.state.globals, stack: slices.Clone(a.state.stack), snapshots: a.state.snapshots}
	out.stack.removeBelow(c.top)
	for i, result := range out.operands {
		out.operands[i] = result.carrying(c.steered[wholeFunction])
	}
	a.noteReturn(c, &out)
	if a.outside != nil && c.caller.context == nil {
		a.leaveRoot(c, &out)
	}
	a.merge(&c.returned, &out)
}
