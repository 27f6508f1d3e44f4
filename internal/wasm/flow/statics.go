package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

// A mention is a use of some static bytes by a function, or by a pointer in the data.
type mention struct {
	start, end int64
	function   uint32
	// holder, if not 0, is the address of the pointer.
	holder    int64
	onlyReads bool
}

// endOfStatic returns the end of the static variable at an address. No table has that, so it is the
// next address that anything refers to, unless that can only be a field.
func (a *analysis) endOfStatic(address int64) int64 {
	end := int64(a.NextStart(uint64(address)))
	for a.isField[end] && int64(a.NextStart(uint64(end))) > end {
		a.spend(1)
		end = int64(a.NextStart(uint64(end)))
	}
	return end
}

// findFields returns the static addresses that Go's initialisers set, and no other function of the tool mentions. Such a
// place is read only through a pointer, to a variable that starts before it.
func (a *analysis) findFields(initialisers []uint32) map[int64]bool {
	fields := map[int64]bool{}
	for _, f := range initialisers {
		for _, m := range a.mentionsIn(f) {
			isField, isKnown := fields[m.start]
			if !m.onlyReads {
				fields[m.start] = m.end != 0 && (isField || !isKnown)
			}
		}
	}
	for f := range a.OwnFunctions() {
		if _, isInitialiser := slices.BinarySearch(initialisers, f); !isInitialiser {
			for address := range a.Code[f].Addresses() {
				delete(fields, int64(address))
			}
		}
	}
	return fields
}

// mentionsIn returns the static addresses in a function's code. One that goes straight into a load, a
// store or a copy is a use of just those bytes. Any other has its address taken, and is given no end.
func (a *analysis) mentionsIn(function uint32) (found []mention) {
	const notConstant = -1
	var operands []int64
	note := func(start, size int64, onlyReads bool) {
		if a.isStatic(start) {
			found = append(found, mention{start: start, end: min(size, 1) * (start + size), function: function, onlyReads: onlyReads})
		}
	}
	pop := func() (n int64) {
		if len(operands) == 0 {
			return notConstant
		}
		n, operands = operands[len(operands)-1], operands[:len(operands)-1]
		return n
	}
	access := func(in wasm.Instruction) {
		if base := pop(); base != notConstant {
			note(base+in.Value, int64(in.Op.Width()), in.Op.IsLoad())
		} else if a.Go == nil {
			note(in.Value, 0, false) // the offset may be an array's address
		}
	}
	for code := a.Scan(a.Body(function)); code.Next(); {
		switch in := code.Instruction; {
		case in.Op.IsInteger():
			operands = append(operands, in.Value)
		case in.Op.IsLoad():
			access(in)
			operands = append(operands, notConstant)
		case in.Op.IsStore():
			note(pop(), 0, false)
			access(in)
		case in.Op == wasm.OpMemoryCopy || in.Op == wasm.OpMemoryFill:
			size, from, to := max(0, pop()), pop(), pop()
			note(from, size, true)
			note(to, size, false)
		case program.IsConversion(in.Op):
		default:
			pops, pushes, known := a.countOperands(in)
			if !known {
				pops = len(operands)
			}
			for range min(pops, len(operands)) {
				note(pop(), 0, false)
			}
			for range pushes {
				operands = append(operands, notConstant)
			}
		}
	}
	return found
}
