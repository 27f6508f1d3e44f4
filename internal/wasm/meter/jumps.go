package meter

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A dispatch is the br_table with which a function of Go's starts. It stands inside a block for each
// place in the function, and a local says which to go to: the first, or where a goroutine left off.
// A jump sets that local, and goes back to a loop around it all. Places are numbered as the br_table's labels.
type dispatch struct {
	wasm.Span
	local uint32
	// table has the place for each value of the local, and last that for any other.
	table []uint32
	// These are indexes in account.labels: of the loop or else 0, and of the block that ends at the first place.
	loop, innermost int

	// debt is that at the br_table, once the rewriter is past it. owedAt is by the places that it is past.
	debt   debt
	owedAt []int64
	// jumpedBackTo and resumedAt are the places that the code shows a use of the br_table for.
	jumpedBackTo, resumedAt []uint32
	// recent are the last two instructions, the later first.
	recent [2]wasm.Instruction
}

// findDispatch returns nil if a function does not start with one.
func findDispatch(m *wasm.Module, function wasm.Body) *dispatch {
	d, last := &dispatch{}, wasm.Instruction{}
	for in := m.Scan(function); in.Next(); last = in.Instruction {
		opens := in.Op == wasm.OpBlock || in.Op == wasm.OpLoop && d.loop == 0
		switch {
		case d.innermost == 0 && (in.Op == wasm.OpGlobalGet || in.Op == wasm.OpLocalSet):
		case opens && last.Op != wasm.OpLocalGet && hasNoType(m, in.Instruction):
			d.innermost++
			if in.Op == wasm.OpLoop {
				d.loop = d.innermost
			}
		case in.Op == wasm.OpLocalGet && last.Op == wasm.OpBlock:
		case in.Op == wasm.OpBrTable && last.Op == wasm.OpLocalGet:
			d.Span, d.local, d.table = in.Span, last.Index, m.Labels(in.Instruction)
			if d.table[0] != 0 || !slices.IsSorted(d.table) || int64(d.table[len(d.table)-1]) >= int64(d.innermost-d.loop) {
				return nil
			}
			return d
		default:
			return nil
		}
	}
	return nil
}

// passed is called after each instruction.
func (d *dispatch) passed(in wasm.Instruction) {
	if d != nil {
		d.recent = [2]wasm.Instruction{in, d.recent[0]}
	}
}

// blockOf returns the index in account.labels of the block that ends at a place.
func (d *dispatch) blockOf(place int) int { return d.innermost - place }

// startDispatch fixes the debt of the first place alone. The others get theirs from the code that
// leads there, since far more paths do than come by the br_table.
func (r *rewriter) startDispatch() {
	const mostForgiven = 8 // since a call that starts at another place does not pay this debt
	d := r.dispatch
	r.payDownTo(min(r.owed, mostForgiven))
	r.settleAt(0)
	d.debt, r.labels[d.loop].isDispatchLoop = r.debt, d.loop > 0
}

// endPlace is called after each end.
func (r *rewriter) endPlace() {
	d := r.dispatch
	if d == nil || len(r.labels) != d.blockOf(len(d.owedAt)) || len(r.labels) <= d.loop {
		return
	}
	if !r.reachable {
		r.debt = d.debt
	}
	d.owedAt = append(d.owedAt, r.owed)
}

// shortcut returns the label for a branch to take. A jump to a later place goes straight there. Any
// jump pays as if it went by the br_table, and so that it arrives with the place's debt.
func (r *rewriter) shortcut(branch wasm.Instruction) (depth uint32) {
	const tableCost = 2 // local.get and br_table
	d, top := r.dispatch, len(r.labels)-1
	if !r.labelAt(branch.Index).isDispatchLoop {
		return branch.Index
	}
	set, constant := d.recent[0], d.recent[1]
	if branch.Op != wasm.OpBr || set.Op != wasm.OpLocalSet || set.Index != d.local || constant.Op != wasm.OpI32Const {
		r.mustRedo = true
		return branch.Index
	}
	place := d.table[min(uint32(constant.Value), uint32(len(d.table)-1))]
	if int(place) >= len(d.owedAt) {
		r.owed, r.unchecked = r.owed+tableCost, r.unchecked+tableCost
		return uint32(top - d.blockOf(int(place)))
	}
	r.owed, d.jumpedBackTo = r.owed+d.debt.owed-d.owedAt[place], append(d.jumpedBackTo, place)
	return branch.Index
}

// expectResuming notes where a goroutine may go on after a call: just past it, or after a panic just before it.
func (r *rewriter) expectResuming(call wasm.Instruction) {
	d := r.dispatch
	if d == nil {
		return
	}
	next := len(d.owedAt)
	if call.Op == wasm.OpCall && r.names.Names[call.Index] == "runtime.deferreturn" {
		d.resumedAt = append(d.resumedAt, uint32(next-1))
	}
	if len(r.labels)-1 == d.blockOf(next) {
		d.resumedAt = append(d.resumedAt, uint32(next))
	}
}
