package meter

import (
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// maxUnchecked bounds the fuel spent in one frame between checks. Without
// it, returning from a deep recursion could run for hours unchecked.
const maxUnchecked = 1024

// An account keeps track of unpaid fuel while a function is rewritten. The
// package comment gives the rules.
type account struct {
	// debt is what is owed at the current instruction.
	debt
	// labels are the blocks, loops and ifs that are open, the innermost last.
	labels []label
	// needsFirstCheck is true until a function that calls others has checked the tank.
	// That waits for the first branch or call, since there may be another check before then.
	needsFirstCheck bool
	// carry says that a debt may be carried across a label. If not, all is paid before each.
	carry bool
	// mustRedo says that the new code is wrong: a branch could not arrive with
	// the debt or the check that its label needs, or an else had no if.
	mustRedo bool
}

// A debt describes a point in the code, whichever path leads there.
type debt struct {
	// reachable is false in dead code, and at a label to which no path has led yet.
	reachable bool
	// owed has been spent, and not yet taken from the tank.
	owed int64
	// unchecked is the most that any path has spent which no check of the tank has seen.
	unchecked int64
}

// A label has the debt that every branch to it must arrive with.
type label struct {
	debt
	opener wasm.Op
	// isBare says that code may be put on the path to it alone: debts are carried, and a branch to it takes no values.
	isBare bool
	// isDispatchLoop is true of the loop around a [dispatch].
	isDispatchLoop bool
}

// checksOnTheWay is true of a loop whose turns check the tank as they branch back, and not at its start.
func (l *label) checksOnTheWay() bool { return l.opener == wasm.OpLoop && l.isBare }

// labelAt returns any label for one that does not exist, since wazero will refuse the module.
func (a *account) labelAt(depth uint32) *label {
	return &a.labels[max(0, int64(len(a.labels))-1-int64(depth))]
}

func isCall(op wasm.Op) bool { return wasm.OpCall <= op && op <= wasm.OpReturnCallIndirect }

// isFree is true of the instructions that only mark a place.
func isFree(op wasm.Op) bool {
	return op == wasm.OpBlock || op == wasm.OpLoop || op == wasm.OpElse || op == wasm.OpEnd
}

// movesControl is true where paths part or join. The start of a loop is left to the callers.
func movesControl(op wasm.Op) bool {
	switch op {
	case wasm.OpIf, wasm.OpElse, wasm.OpEnd, wasm.OpBr, wasm.OpBrIf, wasm.OpBrTable,
		wasm.OpReturn, wasm.OpReturnCall, wasm.OpReturnCallIndirect, wasm.OpUnreachable:
		return true
	}
	return false
}

// startAccount starts a function. A branch to its outermost label is a return, so nothing
// may be owed there.
func (r *rewriter) startAccount(owed int64, carry, callsOthers bool) {
	r.account = account{
		debt: debt{reachable: true, owed: owed}, needsFirstCheck: callsOthers, carry: carry,
		labels: append(r.labels[:0], label{debt: debt{reachable: true}, opener: wasm.OpBlock}),
	}
}

// charge counts an instruction, and adds the payment that has to come before it. It leaves br and br_if to branch.
func (r *rewriter) charge(in wasm.Instruction) {
	if !isFree(in.Op) {
		r.owed++
		r.unchecked++
	}
	mayLeave := movesControl(in.Op) || in.Op == wasm.OpLoop || isCall(in.Op)
	if r.unchecked > maxUnchecked && mayLeave {
		r.payDownTo(0)
		r.check()
	} else if r.needsFirstCheck && mayLeave {
		r.check()
	}
	top := len(r.labels) - 1
	switch in.Op {
	case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
		r.labels = append(r.labels, label{opener: in.Op, isBare: r.carry && hasNoType(r.module, in)})
		if in.Op != wasm.OpBlock {
			r.settleAt(0) // a loop's first turn, or the path that skips an if
		}
	case wasm.OpElse: // the second arm starts with the debt that the if had
		r.settleAt(0)
		r.mustRedo = r.mustRedo || r.labels[top].opener != wasm.OpIf
		r.debt, r.labels[top].opener = r.labels[top].debt, in.Op
	case wasm.OpEnd:
		if r.labels[top].opener != wasm.OpLoop {
			r.settleAt(0)
			r.debt = r.labels[top].debt
		}
		r.labels = r.labels[:top]
		r.endPlace()
	case wasm.OpBrTable:
		r.chargeTable(in)
		r.debt = debt{}
	case wasm.OpCall, wasm.OpCallIndirect:
		callsLeaf := in.Op == wasm.OpCall && r.isLeaf(in.Index)
		if !callsLeaf {
			r.payDownTo(0)
		}
		r.expectResuming(in)
	case wasm.OpReturn, wasm.OpReturnCall, wasm.OpReturnCallIndirect, wasm.OpUnreachable:
		r.payDownTo(0)
		r.debt = debt{}
	}
}

// hasNoType reports whether a block, a loop or an if takes and leaves nothing.
func hasNoType(m *wasm.Module, opener wasm.Instruction) bool {
	return m.File[opener.Start+1] == noResult
}

func (r *rewriter) chargeTable(in wasm.Instruction) {
	if r.dispatch != nil && r.dispatch.Span == in.Span {
		r.startDispatch()
		return
	}
	depths := r.module.Labels(in)
	r.mustRedo = r.mustRedo || slices.ContainsFunc(depths, func(depth uint32) bool { return r.labelAt(depth).checksOnTheWay() })
	r.settleAt(depths...)
}

// branch adds a br or a br_if, with its payment.
func (r *rewriter) branch(in wasm.Instruction) {
	depth := r.shortcut(in)
	target := r.labelAt(depth)
	take := func(nesting uint32) {
		r.settleAt(depth)
		if target.checksOnTheWay() {
			r.body = append(r.body, r.checkTank...)
		}
		r.body = appendIndex(append(r.body, wabin.OpcodeBr), depth+nesting)
	}
	switch notTaken := r.debt; {
	case in.Op == wasm.OpBr:
		take(0)
		r.debt = debt{}
	case target.isBare:
		r.body = append(r.body, wabin.OpcodeIf, noResult)
		take(1)
		r.body, r.debt = append(r.body, wabin.OpcodeEnd), notTaken
	default:
		r.settleAt(depth)
		r.body = appendIndex(append(r.body, wabin.OpcodeBrIf), depth)
	}
}

// settleAt is called before a branch to some labels, given by their depths. It pays what
// is needed to arrive with the debt that an earlier path fixed there. If there was no such
// path, this one fixes it.
func (r *rewriter) settleAt(depths ...uint32) {
	if !r.reachable {
		return
	}
	if i := slices.IndexFunc(depths, func(depth uint32) bool { return r.labelAt(depth).reachable }); i >= 0 {
		r.payDownTo(r.labelAt(depths[i]).owed)
	} else if !r.carry {
		r.payDownTo(0)
	}
	for _, depth := range depths {
		target := r.labelAt(depth)
		r.mustRedo = r.mustRedo || target.reachable && target.owed != r.owed
		target.debt = debt{reachable: true, owed: r.owed, unchecked: max(r.unchecked, target.unchecked)}
	}
}

// payDownTo adds code that leaves a given sum owed. If less than that is owed now, it puts fuel back.
func (r *rewriter) payDownTo(owed int64) {
	if !r.reachable || r.owed == owed {
		return
	}
	r.body = append(append(r.body, r.getTank...), wabin.OpcodeI64Const)
	r.body = appendSigned(r.body, r.owed-owed)
	r.body, r.owed = append(r.body, r.subtract...), owed
}

// check adds code that calls the host if the tank is below zero. It does not see what is still owed.
func (r *rewriter) check() {
	r.body, r.unchecked, r.needsFirstCheck = append(r.body, r.checkTank...), r.owed, false
}

// chargeLength adds code that pays length>>shift for a copy or a fill, and checks the
// tank. The length is the top operand, and is left there.
func (r *rewriter) chargeLength(shift byte) {
	getLength := instruction(wabin.OpcodeGlobalGet, r.scratch)
	r.body = append(r.body, slices.Concat(
		instruction(wabin.OpcodeGlobalSet, r.scratch),
		r.getTank, getLength, []byte{wabin.OpcodeI32Const, shift, wabin.OpcodeI32ShrU, wabin.OpcodeI64ExtendI32U},
		r.subtract, r.checkTank, getLength)...)
}
