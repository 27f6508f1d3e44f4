package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// step applies an instruction to the state, and reports whether control can go on.
func (a *analysis) step(in wasm.Instruction) bool {
	switch in.Op {
	case wasm.OpI32Const, wasm.OpI64Const:
		a.push(a.constant(in.Value))
	case wasm.OpLocalGet:
		a.push(*a.local(in))
	case wasm.OpLocalSet:
		*a.local(in) = a.pop()
	case wasm.OpLocalTee:
		*a.local(in) = a.pop()
		a.push(*a.local(in))
	case wasm.OpGlobalGet:
		a.push(a.global(in.Index))
	case wasm.OpGlobalSet:
		a.setGlobal(in.Index, a.pop())
	case wasm.OpSelect, wasm.OpTypedSelect:
		operands := a.popMany(3)
		a.push(join(operands[0], operands[1]).carrying(operands[2].revealedByBranch()))
	case wasm.OpMemoryCopy:
		operands := a.popMany(3)
		a.move(operands[0], operands[1], operands[2])
	case wasm.OpMemoryFill:
		operands := a.popMany(3)
		a.fill(operands[0], operands[1], operands[2])
	case wasm.OpCall, wasm.OpReturnCall:
		args := slices.Clone(a.popMany(a.SignatureOf(in.Index).Params))
		return a.resume(a.call(in.Index, args, true))
	case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
		signature, callee := a.Signatures[in.Value], a.pop()
		return a.resume(a.callIndirect(callee, signature, slices.Clone(a.popMany(signature.Params))))
	default:
		a.compute(in)
	}
	return true
}

// compute applies a load, a store, or an instruction that only works on its operands.
func (a *analysis) compute(in wasm.Instruction) {
	pops, pushes := a.operandCounts(in)
	operands := a.popMany(pops)
	for _, operand := range operands {
		a.spend(len(operand.targets) / 2)
	}
	switch {
	case in.Op.IsLoad():
		v := a.load(a.offset(operands[0], in.Value), int64(in.Op.Width()))
		a.noteUse(v.content)
		if in.Op.Width() < a.PointerSize {
			v = v.withoutTargets() // less than a word is no pointer
			if uint64(v.number) >= 0x80 {
				v = v.anyNumber() // the load may extend a sign
			}
		}
		a.push(v)
	case in.Op.IsStore():
		a.store(a.offset(operands[0], in.Value), int64(in.Op.Width()), operands[1])
	case in.Op.IsComparison():
		a.noteComparison(operands[0], operands[1])
		a.push(a.compare(in.Op, operands[0], operands[1]))
	case pushes == 0:
	case pops == 2:
		a.push(a.binary(in.Op, operands[0], operands[1]))
	case pops == 1:
		a.push(a.unary(in.Op, operands[0]))
	default:
		a.push(unknown)
	}
}

func (a *analysis) global(index uint32) *value {
	if int(index) < len(a.state.globals) {
		return a.state.globals[index]
	}
	return a.load(pointerTo(target{object: a.globals, offset: 8 * int64(index)}), 8)
}

func (a *analysis) setGlobal(index uint32, v *value) {
	switch index {
	case stackPointer:
		if !v.isConstant() || len(v.targets) != 1 || v.targets[0].object != a.stack {
			panic(giveUp("it moves the stack pointer by an amount that is not constant"))
		}
		a.state.globals[index] = a.stackAt(v.number)
	case closure:
		a.state.globals[index] = v
	default:
		a.store(pointerTo(target{object: a.globals, offset: 8 * int64(index)}), 8, v)
	}
}

// stackAt returns a value of the stack pointer.
func (a *analysis) stackAt(address int64) *value {
	return &value{number: address, targets: []target{{object: a.stack, offset: address}}}
}

// operandCounts returns how many operands an instruction takes and leaves.
func (a *analysis) operandCounts(in wasm.Instruction) (pops, pushes int) {
	pops, pushes, known := a.countOperands(in)
	if !known {
		panic(giveUp("it uses vector, table or reference instructions"))
	}
	return pops, pushes
}

// countOperands knows the instructions that step does.
func (a *analysis) countOperands(in wasm.Instruction) (pops, pushes int, known bool) {
	switch in.Op {
	case wasm.OpCall, wasm.OpReturnCall:
		return a.SignatureOf(in.Index).Params, a.SignatureOf(in.Index).Results, true
	case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
		return a.Signatures[in.Value].Params + 1, a.Signatures[in.Value].Results, true
	}
	return in.Op.Operands()
}

func (a *analysis) push(v *value) { a.state.operands = append(a.state.operands, v) }

func (a *analysis) pop() *value { return a.popMany(1)[0] }

// popMany returns the top n operands. The next push overwrites the slice.
func (a *analysis) popMany(n int) []*value {
	rest := len(a.state.operands) - n
	requireValid(rest >= 0)
	popped := a.state.operands[rest:]
	a.state.operands = a.state.operands[:rest]
	return popped
}

func (a *analysis) local(in wasm.Instruction) **value {
	requireValid(int(in.Index) < len(a.state.locals))
	return &a.state.locals[in.Index]
}
