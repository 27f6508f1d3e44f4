package meter

import (
	"cmp"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A straight is code that runs from its start to its end, unless a load or a store is out of
// bounds. As the code is added, it works out which addresses differ only by a constant.
type straight struct {
	code     wasm.Span
	accesses []access

	stack []operand
	// locals has those that the code has used so far.
	locals   map[uint32]sum
	unknowns int
}

// A sum is the low 32 bits of a value: an unknown, which has a number, plus a constant. Unknown 0 is zero.
type sum struct {
	unknown int
	plus    int32
}

// An operand is a value on the stack.
type operand struct {
	sum
	// code ends with the instruction that pushed it, and is empty if that came before the straight code.
	code wasm.Span
	// isPure says that code computes it and does nothing else.
	isPure bool
}

// An access is a load or a store.
type access struct {
	wasm.Instruction
	address operand
}

func (s *straight) reset() {
	s.code, s.accesses, s.stack = wasm.Span{}, s.accesses[:0], s.stack[:0]
	clear(s.locals)
}

// canBeStraight is false of the instructions that can branch, call the host, or trap in another way than an access does.
func canBeStraight(op wasm.Op) bool {
	_, _, known := op.Operands()
	return known && !op.IsPartial() && op != wasm.OpMemoryCopy && op != wasm.OpMemoryFill && op != wasm.Op(wabin.OpcodeMemoryGrow)
}

func (s *straight) add(in wasm.Instruction) {
	s.code = wasm.Span{Start: cmp.Or(s.code.Start, in.Start), End: in.End}
	switch op := in.Op; {
	case op.IsInteger():
		s.push(operand{sum{plus: int32(in.Value)}, in.Span, true})
	case op == wasm.OpLocalGet:
		value, isUsed := s.locals[in.Index]
		if !isUsed {
			value = s.newUnknown()
			s.locals[in.Index] = value
		}
		s.push(operand{value, in.Span, true})
	case op == wasm.OpLocalSet:
		s.locals[in.Index] = s.pop().sum
	case op == wasm.OpLocalTee:
		s.locals[in.Index] = s.pop().sum
		s.push(operand{sum: s.locals[in.Index], code: in.Span})
	case op.IsLoad():
		s.accesses = append(s.accesses, access{in, s.pop()})
		s.pushUnknown(in)
	case op.IsStore():
		s.pop()
		s.accesses = append(s.accesses, access{in, s.pop()})
	case op == wasm.Op(wabin.OpcodeI32WrapI64), op == wasm.Op(wabin.OpcodeI64ExtendI32U):
		a := s.pop()
		s.push(operand{a.sum, wasm.Span{Start: a.code.Start, End: in.End}, a.isPure && a.code.End == in.Start})
	case op == wasm.Op(wabin.OpcodeI32Add), op == wasm.Op(wabin.OpcodeI64Add):
		s.addOperands(in, 1)
	case op == wasm.Op(wabin.OpcodeI32Sub), op == wasm.Op(wabin.OpcodeI64Sub):
		s.addOperands(in, -1)
	default:
		pops, pushes, _ := op.Operands()
		s.stack = s.stack[:max(0, len(s.stack)-pops)]
		if pushes > 0 {
			s.pushUnknown(in)
		}
	}
}

// addOperands adds the top one, with a sign, to the one below it.
func (s *straight) addOperands(in wasm.Instruction, sign int32) {
	b, a := s.pop(), s.pop()
	if b.unknown != 0 && (sign < 0 || a.unknown != 0) {
		s.pushUnknown(in)
		return
	}
	isPure := a.isPure && b.isPure && a.code.End == b.code.Start && b.code.End == in.Start
	s.push(operand{sum{a.unknown + b.unknown, a.plus + sign*b.plus}, wasm.Span{Start: a.code.Start, End: in.End}, isPure})
}

func (s *straight) newUnknown() sum {
	s.unknowns++
	return sum{unknown: s.unknowns}
}

func (s *straight) push(o operand) { s.stack = append(s.stack, o) }

func (s *straight) pushUnknown(in wasm.Instruction) {
	s.push(operand{sum: s.newUnknown(), code: in.Span})
}

func (s *straight) pop() operand {
	if len(s.stack) == 0 {
		return operand{sum: s.newUnknown()}
	}
	top := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	return top
}
