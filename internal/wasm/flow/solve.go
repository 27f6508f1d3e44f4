package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A state is what depends on the place in the code.
type state struct {
	locals, operands []*value
	// globals are the stack pointer and, in Go, the closure being called.
	globals [2]*value
	stack   cells
}

const (
	stackPointer = 0
	closure      = 1
)

func (a *analysis) clone(s *state) *state {
	a.spend(1 + (len(s.locals)+4*len(s.stack))/8)
	return &state{slices.Clone(s.locals), slices.Clone(s.operands), s.globals, slices.Clone(s.stack)}
}

// merge joins a state into one that may be nil, and reports whether that grew.
func (a *analysis) merge(into **state, s *state) (grew bool) {
	if *into == nil {
		*into = a.clone(s)
		return true
	}
	old := *into
	if len(old.operands) != len(s.operands) {
		panic(errInvalid)
	}
	a.spend(1 + (len(s.locals)+4*len(s.stack))/8)
	for _, pair := range [][2][]*value{{old.locals, s.locals}, {old.operands, s.operands}, {old.globals[:], s.globals[:]}} {
		for i, was := range pair[0] {
			pair[0][i] = join(was, pair[1][i])
			grew = grew || pair[0][i] != was
		}
	}
	changed, work := old.stack.merge(s.stack)
	a.spend(work / 4)
	return changed || grew
}

// A callContext is a function as called by one chain of calls.
type callContext struct {
	function uint32
	graph    *graph
	parent   *callContext
	// caller is the node that made the call, at a site in a block.
	caller *node
	block  *block
	site   int
	depth  int

	nodes      []*node // by block
	firstDirty int     // no node before this one is
	returned   *state
	callees    map[calleeKey]*callContext

	// top is the stack pointer on entry, and escaped where variables start below it.
	top            int64
	variableStarts []int64
	// steered are the sources whose bits choose the way through each loop,
	// and inherited those that steer the call.
	steered   map[int]inputSet
	inherited inputSet
	deferred  *value
}

type calleeKey struct {
	site     int
	function uint32
	top      int64
}

// A node is a block in a context, with all that may hold as it is entered.
type node struct {
	context *callContext
	block   *block
	entry   *state
	dirty   bool
}

// wake has a node looked at again, and with it the calls that lead there.
func (n *node) wake() {
	for ; n != nil; n = n.context.caller {
		n.dirty, n.context.firstDirty = true, min(n.context.firstDirty, n.block.index)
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

func (a *analysis) newContext(function uint32, parent *callContext, top int64) *callContext {
	const deepest = 100
	c := &callContext{function: function, graph: a.graphOf(function), parent: parent, top: top, callees: map[calleeKey]*callContext{}, steered: map[int]inputSet{}}
	if parent != nil {
		if c.depth = parent.depth + 1; c.depth > deepest {
			panic(errTooLarge)
		}
	}
	c.nodes = make([]*node, len(c.graph.blocks))
	a.spend(len(c.nodes) / 4)
	return c
}

// enter joins a call's state into a context.
func (a *analysis) enter(c *callContext, from *state, args []*value) {
	locals := slices.Repeat([]*value{zero}, int(a.Body(c.function).Locals))
	copy(locals, args)
	a.flowTo(c, c.graph.blocks[0], &state{locals: locals, globals: from.globals, stack: from.stack})
}

func (a *analysis) flowTo(c *callContext, b *block, s *state) {
	if c.nodes[b.index] == nil {
		c.nodes[b.index] = &node{context: c, block: b}
	}
	if n := c.nodes[b.index]; a.merge(&n.entry, s) {
		c.mark(n)
	}
}

// solve looks at a context's nodes until nothing grows.
func (a *analysis) solve(c *callContext) {
	saved := a.position
	for c.firstDirty < len(c.nodes) {
		n := c.nodes[c.firstDirty]
		if c.firstDirty++; n == nil || !n.dirty {
			continue
		}
		n.dirty = false
		a.position = position{node: n, block: n.block, state: a.clone(n.entry)}
		for a.block != nil && a.runBlock() {
			a.block = a.leaveBlock()
		}
	}
	a.position = saved
}

func (a *analysis) runBlock() (returns bool) {
	a.spend(len(a.block.code))
	for _, in := range a.block.code {
		if a.site = in.Start; !a.step(in) {
			return false
		}
	}
	return true
}

// leaveBlock passes the state on. A lone successor that has no other way in
// needs no node, and is returned to be run at once.
func (a *analysis) leaveBlock() *block {
	c, exits := a.node.context, a.block.exits
	if len(exits) > 1 {
		choice := a.pop()
		a.steer(choice.revealedByBranch() & a.secrets)
		if choice.isConstant() {
			exits = []exit{a.block.choose(choice.number)}
		}
	}
	operands := a.state.operands
	for _, e := range exits {
		if e.height+e.carry > len(operands) {
			panic(errInvalid)
		}
		a.state.operands = slices.Concat(operands[:e.height], operands[len(operands)-e.carry:])
		switch {
		case e.to == nil:
			a.leaveFunction(c)
		case len(exits) == 1 && e.to.entries == 1 && e.to.index > a.block.index:
			return e.to
		default:
			a.flowTo(c, e.to, a.state)
		}
	}
	return nil
}

func (a *analysis) leaveFunction(c *callContext) {
	out := state{operands: slices.Clone(a.state.operands), globals: a.state.globals}
	out.stack = slices.DeleteFunc(slices.Clone(a.state.stack), func(dead cell) bool { return dead.start < c.top })
	for i, result := range out.operands {
		out.operands[i] = result.carrying(c.steered[wholeFunction])
	}
	a.merge(&c.returned, &out)
}

func (a *analysis) push(v *value) { a.state.operands = append(a.state.operands, v) }

func (a *analysis) pop() *value { return a.popMany(1)[0] }

// popMany returns operands that the next push overwrites.
func (a *analysis) popMany(n int) []*value {
	rest := len(a.state.operands) - n
	if rest < 0 {
		panic(errInvalid)
	}
	popped := a.state.operands[rest:]
	a.state.operands = a.state.operands[:rest]
	return popped
}

func (a *analysis) local(in wasm.Instruction) **value {
	if int(in.Index) >= len(a.state.locals) {
		panic(errInvalid)
	}
	return &a.state.locals[in.Index]
}
