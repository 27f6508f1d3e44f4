package meter

import (
	"slices"

	"github.com/tetratelabs/wabin/leb128"
	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// maxUnchecked bounds the fuel spent in one frame between checks. Without
// it, returning from a deep recursion could run for hours unchecked.
const maxUnchecked = 1024

// An account is the fuel at a place in a function, whichever path leads there.
//
// Writing to the tank is slow, so code runs up a debt, and carries it across
// branches. The first path to a label sets what is owed there, and each other
// pays the difference. So a turn of a loop mostly pays once. All is paid before
// a call or a return, and the tank is checked only where a function or a loop
// starts, and as often as maxUnchecked needs.
type account struct {
	debt
	labels []label
	// entering is true until the function's first check, which may as well be that of a loop.
	needsFirstCheck bool
	// carry is false if nothing may be owed at a label.
	carry bool
	// unbalanced says that the function's code is of no use: a br_table had
	// labels with different debts, or an else stood in the wrong place.
	mustRedo bool
}

type debt struct {
	reachable bool
	owed      int64
	unchecked int64 // the most that any path has spent, and no check has seen
}

type label struct {
	debt
	opener wasm.Op
}

// isFree is true of the instructions that only mark a place.
func isFree(op wasm.Op) bool {
	return op == wasm.OpBlock || op == wasm.OpLoop || op == wasm.OpElse || op == wasm.OpEnd
}

// movesControl is true where paths part or join, except at a loop's start.
func movesControl(op wasm.Op) bool {
	switch op {
	case wasm.OpIf, wasm.OpElse, wasm.OpEnd, wasm.OpBr, wasm.OpBrIf, wasm.OpBrTable,
		wasm.OpReturn, wasm.OpReturnCall, wasm.OpReturnCallIndirect, wasm.OpUnreachable:
		return true
	}
	return false
}

// startAccount starts a function, whose own label is that of returning.
func (r *rewriter) startAccount(owed int64, carry bool) {
	r.account = account{
		debt: debt{reachable: true, owed: owed}, needsFirstCheck: true, carry: carry,
		labels: append(r.labels[:0], label{debt{reachable: true}, wasm.OpBlock}),
	}
}

// charge counts an instruction, and adds the payment that has to come before it.
func (r *rewriter) charge(in wasm.Instruction) {
	if !isFree(in.Op) {
		r.owed++
		r.unchecked++
	}
	if r.unchecked > maxUnchecked && (movesControl(in.Op) || in.Op == wasm.OpLoop) {
		r.payDownTo(0)
		r.check()
	} else if r.needsFirstCheck && (movesControl(in.Op) || in.Op == wasm.OpCall || in.Op == wasm.OpCallIndirect) {
		r.check()
	}
	top := len(r.labels) - 1
	switch in.Op {
	case wasm.OpBlock:
		r.labels = append(r.labels, label{opener: in.Op})
	case wasm.OpLoop, wasm.OpIf:
		r.labels = append(r.labels, label{opener: in.Op})
		r.settleAt(0)
	case wasm.OpElse:
		r.settleAt(0)
		r.mustRedo = r.mustRedo || r.labels[top].opener != wasm.OpIf
		r.debt, r.labels[top].opener = r.labels[top].debt, in.Op
	case wasm.OpEnd:
		if r.labels[top].opener != wasm.OpLoop {
			r.settleAt(0)
			r.debt = r.labels[top].debt
		}
		r.labels = r.labels[:top]
	case wasm.OpBrIf:
		r.settleAt(in.Index)
	case wasm.OpBr:
		r.settleAt(in.Index)
		r.debt = debt{}
	case wasm.OpBrTable:
		r.settleAt(r.module.Labels(in)...)
		r.debt = debt{}
	case wasm.OpCall, wasm.OpCallIndirect:
		r.payDownTo(0)
	case wasm.OpReturn, wasm.OpReturnCall, wasm.OpReturnCallIndirect, wasm.OpUnreachable:
		r.payDownTo(0)
		r.debt = debt{}
	}
}

// settleAt makes what is owed here the same as at some labels, given by their depths.
func (r *rewriter) settleAt(depths ...uint32) {
	if !r.reachable {
		return
	}
	// wazero refuses a label that does not exist.
	at := func(depth uint32) *label { return &r.labels[max(0, int64(len(r.labels))-1-int64(depth))] }
	if i := slices.IndexFunc(depths, func(depth uint32) bool { return at(depth).reachable }); i >= 0 {
		r.payDownTo(at(depths[i]).owed)
	} else if !r.carry {
		r.payDownTo(0)
	}
	for _, depth := range depths {
		target := at(depth)
		r.mustRedo = r.mustRedo || target.reachable && target.owed != r.owed
		target.debt = debt{reachable: true, owed: r.owed, unchecked: max(r.unchecked, target.unchecked)}
	}
}

// payDownTo takes fuel back, if less than that is owed.
func (r *rewriter) payDownTo(owed int64) {
	if !r.reachable || r.owed == owed {
		return
	}
	r.body = append(append(r.body, r.getTank...), wabin.OpcodeI64Const)
	if r.owed > owed {
		r.body = appendPositive(r.body, r.owed-owed)
	} else {
		r.body = append(r.body, leb128.EncodeInt64(r.owed-owed)...)
	}
	r.body, r.owed = append(r.body, r.subtract...), owed
}

func (r *rewriter) check() {
	r.body, r.unchecked, r.needsFirstCheck = append(r.body, r.checkTank...), r.owed, false
}

// chargeLength charges for the length on top of the stack, and leaves it there.
func (r *rewriter) chargeLength(shift byte) {
	getLength := instruction(wabin.OpcodeGlobalGet, r.scratch)
	r.body = append(r.body, slices.Concat(
		instruction(wabin.OpcodeGlobalSet, r.scratch),
		r.getTank, getLength, []byte{wabin.OpcodeI32Const, shift, wabin.OpcodeI32ShrU, wabin.OpcodeI64ExtendI32U},
		r.subtract, r.checkTank, getLength)...)
}
