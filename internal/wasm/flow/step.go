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
		signature := a.SignatureOf(in.Index)
		return a.resume(a.call(in.Index, signature, slices.Clone(a.popMany(signature.Params))))
	case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
		signature, callee := a.Signatures[in.Value], a.pop()
		return a.resume(a.callIndirect(callee, signature, slices.Clone(a.popMany(signature.Params))))
	default:
		a.compute(in)
	}
	return true
}

func (a *analysis) compute(in wasm.Instruction) {
	pops, pushes := a.operandCounts(in)
	operands := a.popMany(pops)
	for _, operand := range operands {
		a.spend(len(operand.targets) / 2)
	}
	switch {
	case in.Op.IsLoad():
		v := a.load(a.offset(operands[0], in.Value), int64(in.Op.Width()))
		if in.Op.Width() < a.Word() {
			v = v.withoutTargets()
		}
		a.noteUse(v.content)
		// A narrow load may change the sign.
		if in.Op.Width() < a.Word() && uint64(v.number) >= 0x80 {
			v = v.anyNumber()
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
