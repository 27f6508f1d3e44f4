package wasm

import wabin "github.com/tetratelabs/wabin/wasm"

// constant reads a constant expression, and works it out if it is a sum or a
// product of 32-bit numbers.
func (w *walker) constant() Place {
	stack, fixed := make([]uint32, 0, 4), true
	for w.err == nil {
		in := w.instruction()
		top := len(stack) - 1
		switch {
		case in.Op == OpEnd && fixed && top == 0:
			return Place{stack[0], true}
		case in.Op == OpEnd:
			return Place{}
		case !in.Op.isConstant():
			w.malformed("an initial value is not constant")
		case in.Op == OpRefFunc:
			w.refs = append(w.refs, FunctionRef{Span{in.Start + 1, in.End}, in.Index})
		case in.Op == OpI32Const:
			stack = append(stack, uint32(in.Value))
		case in.Op == Op(wabin.OpcodeI32Add) && top > 0:
			stack = append(stack[:top-1], stack[top-1]+stack[top])
		case in.Op == Op(wabin.OpcodeI32Sub) && top > 0:
			stack = append(stack[:top-1], stack[top-1]-stack[top])
		case in.Op == Op(wabin.OpcodeI32Mul) && top > 0:
			stack = append(stack[:top-1], stack[top-1]*stack[top])
		default:
			fixed = false
		}
	}
	return Place{}
}

func (w *walker) elementSegment() {
	const notActive, explicitTable, expressions = 1, 2, 4
	flags := w.u32()
	if flags > notActive|explicitTable|expressions {
		w.malformed("unknown kind of element segment")
	}
	var place Place
	if flags&notActive == 0 {
		inFirstTable := flags&explicitTable == 0 || w.tableIndex() == 0
		place = w.constant()
		place.Fixed = place.Fixed && inFirstTable
	}
	hasType, element := flags&(notActive|explicitTable) != 0, w.functionRef
	if flags&expressions != 0 {
		element = func() { w.constant() }
		if hasType {
			w.referenceType()
		}
	} else if hasType && w.byte() != 0 {
		w.malformed("unknown kind of element")
	}
	first := len(w.refs)
	count := w.each("elements", maxElements, element)
	place.Fixed = place.Fixed && len(w.refs)-first == int(count)
	w.module.Elements = append(w.module.Elements, Elements{place, w.refs[first:]})
}

func (w *walker) dataSegment() {
	const passive, explicitMemory = 1, 2
	kind := w.u32()
	if kind > explicitMemory {
		w.malformed("unknown kind of data segment")
	}
	if kind == explicitMemory {
		w.index("memory", uint32(len(w.module.Memories)))
	}
	var place Place
	if kind != passive {
		place = w.constant()
	}
	size := len(w.bytes(w.u32()))
	w.module.Data = append(w.module.Data, Segment{place, Span{w.pos - size, w.pos}})
}
