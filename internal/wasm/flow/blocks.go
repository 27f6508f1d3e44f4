package flow

import (
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A graph is a function's code as blocks and the branches between them. The first block is its entry.
type graph struct {
	blocks []*block
	frame  symbols.Frame
	// loops has the result of loopOf for each block. It is made when first needed.
	loops []int
}

// A block is code with no branch into or out of its middle.
type block struct {
	index int
	code  []wasm.Instruction
	// With several exits, the top operand is the index of one. As in a br_table,
	// the last exit takes any index that is too large.
	exits []exit
	// entries counts the exits that lead here.
	entries int
	// stops says that it ends in a trap or a call that never returns.
	stops bool
}

// An exit is a branch. As in WebAssembly, it keeps the bottom height operands and the top
// carry, and drops those between.
type exit struct {
	to            *block // nil for a return
	height, carry int
}

// A label is a WebAssembly block, loop or if that is still open. Its exit is where a branch to it goes.
type label struct {
	exit
	// after is the code after its end. otherwise is the else arm of an if, until that arm starts.
	after, otherwise *block
	signature        wasm.Signature
}

// A graphBuilder turns WebAssembly's nested blocks into a graph. height is the number of
// operands at the current instruction.
type graphBuilder struct {
	*analysis
	graph   *graph
	current *block
	labels  []label
	height  int
}

func (a *analysis) graphOf(function uint32) *graph {
	if a.graphs[function] != nil {
		return a.graphs[function]
	}
	b := &graphBuilder{analysis: a, graph: &graph{}}
	if a.Go != nil {
		b.graph.frame = a.Go.FrameOf(function)
	}
	b.labels = []label{{exit: exit{carry: a.SignatureOf(function).Results}}} // a branch to this label returns
	b.start(&block{})
	for code := a.Scan(a.Body(function)); code.Next(); {
		a.spend(1)
		b.add(code.Instruction)
	}
	b.graph.skipDispatcher()
	b.graph.countEntries()
	a.graphs[function] = b.graph
	return b.graph
}

func (b *graphBuilder) start(next *block) {
	next.index, b.current = len(b.graph.blocks), next
	b.graph.blocks = append(b.graph.blocks, next)
}

// onward is an exit that changes no operand.
func (b *graphBuilder) onward(to *block) exit { return exit{to, max(0, b.height), 0} }

// leave ends the current block, and goes on with another.
func (b *graphBuilder) leave(next *block, exits ...exit) {
	b.current.exits = exits
	b.start(next)
}

func (b *graphBuilder) label(depth uint32) exit {
	requireValid(int(depth) < len(b.labels))
	return b.labels[len(b.labels)-1-int(depth)].exit
}

func (b *graphBuilder) add(in wasm.Instruction) {
	switch next := new(block); in.Op {
	case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
		b.open(in)
	case wasm.OpElse:
		top := &b.labels[len(b.labels)-1]
		requireValid(top.otherwise != nil)
		b.leave(top.otherwise, top.exit)
		top.otherwise, b.height = nil, top.height+top.signature.Params
	case wasm.OpEnd:
		b.close()
	case wasm.OpBr:
		b.leave(next, b.label(in.Index))
	case wasm.OpBrIf:
		b.height--
		b.leave(next, b.onward(next), b.label(in.Index))
	case wasm.OpBrTable:
		var exits []exit
		for _, depth := range b.Labels(in) {
			exits = append(exits, b.label(depth))
		}
		b.leave(next, append(exits, exits[len(exits)-1])...)
	case wasm.OpReturn:
		b.leave(next, b.labels[0].exit)
	case wasm.OpUnreachable:
		b.current.stops = true
		b.leave(next)
	default:
		b.addPlain(in)
	}
}

func (b *graphBuilder) addPlain(in wasm.Instruction) {
	pops, pushes := b.operandCounts(in)
	b.height += pushes - pops
	b.current.code = append(b.current.code, in)
	switch {
	case in.Op == wasm.OpReturnCall || in.Op == wasm.OpReturnCallIndirect:
		b.leave(new(block), b.labels[0].exit)
	case in.Op == wasm.OpCall && b.modelOf(in.Index).Has("stop"):
		b.current.stops = true
		b.leave(new(block))
	}
}

func (b *graphBuilder) open(in wasm.Instruction) {
	if in.Op == wasm.OpIf {
		b.height--
	}
	inside := new(block)
	l := label{after: new(block), signature: b.BlockSignature(in)}
	l.exit = exit{l.after, max(0, b.height-l.signature.Params), l.signature.Results}
	switch in.Op {
	case wasm.OpLoop:
		l.to, l.carry = inside, l.signature.Params
		b.leave(inside, b.onward(inside))
	case wasm.OpIf:
		l.otherwise = new(block)
		b.leave(inside, b.onward(l.otherwise), b.onward(inside))
	}
	b.labels = append(b.labels, l)
}

func (b *graphBuilder) close() {
	l := b.labels[len(b.labels)-1]
	b.labels = b.labels[:len(b.labels)-1]
	if len(b.labels) == 0 {
		b.current.exits = []exit{l.exit}
		return
	}
	out := exit{l.after, l.height, l.signature.Results}
	if l.otherwise != nil {
		b.leave(l.otherwise, out)
	}
	b.leave(l.after, out)
	b.height = l.height + l.signature.Results
}

// skipDispatcher makes Go's jumps direct. WebAssembly has no goto, so Go sets local 0 to
// the number of a block, and branches back to a br_table at the top of the function. Left
// like that, every block would seem to lead to every other.
func (g *graph) skipDispatcher() {
	for _, from := range g.blocks {
		n := len(from.code)
		if n < 2 || len(from.exits) != 1 || from.code[n-2].Op != wasm.OpI32Const || from.code[n-1].Op != wasm.OpLocalSet {
			continue
		}
		to := from.exits[0].to
		if to != nil && len(to.code) == 1 && len(to.exits) > 1 && to.branchesOn(from.code[n-1].Index) {
			from.exits[0] = to.choose(from.code[n-2].Value)
		}
	}
}

func (b *block) choose(n int64) exit { return b.exits[min(uint32(n), uint32(len(b.exits)-1))] }

// branchesOn reports whether the last operand that a block pushes is a local.
func (b *block) branchesOn(local uint32) bool {
	last := len(b.code) - 1
	return last >= 0 && b.code[last].Op == wasm.OpLocalGet && b.code[last].Index == local
}

// countEntries counts the ways into each block, but not those from dead code.
func (g *graph) countEntries() {
	g.blocks[0].entries = 1
	for queue := []*block{g.blocks[0]}; len(queue) > 0; queue = queue[1:] {
		from, exits := queue[0], queue[0].exits
		if from.index <= 1 && len(exits) > 2 && from.branchesOn(0) {
			exits = exits[:1] // Go's dispatcher is now passed only on the way in, to its first exit
		}
		for _, e := range exits {
			if e.to == nil {
				continue
			}
			e.to.entries++
			if e.to.entries == 1 {
				queue = append(queue, e.to)
			}
		}
	}
}
