package meter

import (
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// localsPerUnit prices the locals that each call has to zero.
const localsPerUnit = 64

// noResult is the type of a block that takes and leaves nothing.
const noResult = 0x40

// A rewriter copies code, and adds the meter and the probes to it.
type rewriter struct {
	module *wasm.Module
	names  *symbols.Table
	// These are the indexes of globals. scratch holds a length while it is paid for.
	tank, scratch uint32
	// These are pieces of code that are the same wherever they go.
	getTank, subtract, checkTank []byte

	// body is the new code of the current function, so far.
	body []byte
	account
	// dispatch may be nil. previous is the last instruction in body, if that is one of the module's.
	dispatch *dispatch
	previous wasm.Op
	// leaves says, by function, whether it calls nothing. It has those that were asked about.
	leaves map[uint32]bool

	// probed says that the current function gets probes, and inStretch that the current stretch has its own.
	probed, inStretch bool
	// stretch is the original code that has been read since the last stretch ended.
	stretch wasm.Span
	probes  []wasm.Span
	bodies  []body
	// usesReferences says that some code makes a reference, or changes a table or a segment.
	usesReferences bool
}

func newRewriter(m *wasm.Module, names *symbols.Table) *rewriter {
	r := &rewriter{module: m, names: names, tank: m.Globals, scratch: m.Globals + 1, leaves: map[uint32]bool{}}
	r.getTank = instruction(wabin.OpcodeGlobalGet, r.tank)
	r.subtract = slices.Concat([]byte{wabin.OpcodeI64Sub}, instruction(wabin.OpcodeGlobalSet, r.tank))
	// This is: loop { if tank >= 0 {} else { refuel(); continue } }. Where two paths
	// join, wazero reloads on both every register that a call destroyed on either. So the
	// call leads back to the test, and not past it. wazero moves the else out of line.
	r.checkTank = slices.Concat(
		[]byte{wabin.OpcodeLoop, noResult},
		r.getTank, []byte{wabin.OpcodeI64Const, 0, wabin.OpcodeI64GeS, wabin.OpcodeIf, noResult, wabin.OpcodeElse},
		instruction(wabin.OpcodeCall, m.ImportedFunctions), []byte{wabin.OpcodeBr, 1, wabin.OpcodeEnd, wabin.OpcodeEnd})
	return r
}

func instruction(opcode wabin.Opcode, index uint32) []byte { return appendIndex([]byte{opcode}, index) }

// newIndex returns the new index of one of the module's functions.
func (r *rewriter) newIndex(index uint32) uint32 {
	if index >= r.module.ImportedFunctions {
		return index + addedImports
	}
	return index
}

// codeSection returns the payload of the new code section.
func (r *rewriter) codeSection(probing Probing) ([]byte, error) {
	section := r.module.Sections[wabin.SectionIDCode]
	out := appendIndex(make([]byte, 0, 2*(section.End-section.Start)), uint32(len(r.module.Bodies))+1)
	for i, given := range r.module.Bodies {
		function := r.module.ImportedFunctions + uint32(i)
		r.probed = probing == WithCoverage && r.names.Own[function]
		if err := r.rewriteBody(function, given); err != nil {
			return nil, err
		}
		locals, entry := r.module.Bytes(given.Declarations), r.setEntry(nil, i)
		out = appendIndex(out, uint32(len(locals)+len(entry)+len(r.body)))
		start := len(out)
		out = append(append(append(out, locals...), entry...), r.body...)
		r.bodies = append(r.bodies, body{Locals: wasm.Span{Start: start, End: start + len(locals)}, Code: wasm.Span{Start: len(out) - len(r.body), End: len(out)}, Entries: r.dispatch.entries()})
	}
	reader := r.probeReader()
	return append(appendIndex(out, uint32(len(reader))), reader...), nil
}

// rewriteBody leaves a function's new code in r.body. It first tries to carry debts across
// labels, and if that fails pays in full before each label. Only invalid code fails twice.
func (r *rewriter) rewriteBody(function uint32, given wasm.Body) error {
	probes := len(r.probes)
	for _, carry := range []bool{true, false} {
		r.body, r.probes = append(r.body[:0], r.reportLookUp(function)...), r.probes[:probes]
		r.startAccount(int64(given.Locals/localsPerUnit), carry, !r.isLeaf(function))
		r.stretch.Start, r.dispatch = given.Code.Start, nil
		if carry {
			r.dispatch = findDispatch(r.module, given)
		}
		code := r.module.Scan(given)
		for code.Next() {
			r.stretch.End = code.End
			r.probe(code.Instruction)
			r.charge(code.Instruction)
			r.emit(code.Instruction)
			r.dispatch.passed(code.Instruction)
		}
		if err := code.Err(); err != nil || !r.mustRedo {
			return err
		}
	}
	return wasm.Malformed("an else has no if")
}

// isLeaf reports whether a function is the module's own, and calls nothing.
func (r *rewriter) isLeaf(function uint32) bool {
	isLeaf, isKnown := r.leaves[function]
	if isKnown || function < r.module.ImportedFunctions {
		return isLeaf
	}
	in := r.module.Scan(r.module.Bodies[function-r.module.ImportedFunctions])
	for in.Next() && !isCall(in.Op) {
	}
	r.leaves[function] = !isCall(in.Op)
	return r.leaves[function]
}

// emit copies an instruction, with the code that has to stand next to it.
func (r *rewriter) emit(in wasm.Instruction) {
	r.usesReferences = r.usesReferences || usesReferences(in.Op)
	previous := r.previous
	r.previous = in.Op
	switch in.Op {
	case wasm.OpCall, wasm.OpReturnCall, wasm.OpRefFunc:
		r.body = appendIndex(append(r.body, byte(in.Op)), r.newIndex(in.Index))
		return
	case wasm.OpBr, wasm.OpBrIf:
		r.branch(in)
		return
	case wasm.Op(wabin.OpcodeI32Eqz):
		if opposite := opposites[previous]; opposite != nil {
			r.body, r.previous = append(r.body[:len(r.body)-1], opposite...), wasm.Op(opposite[len(opposite)-1])
			return
		}
	case wasm.OpMemoryCopy, wasm.OpMemoryFill, wasm.OpMemoryInit:
		r.chargeLength(bytesPerUnitShift)
	case wasm.OpTableCopy, wasm.OpTableFill, wasm.OpTableInit:
		r.chargeLength(0)
	case wasm.OpTableGrow: // GrowTable takes the number to add, and gives it back
		r.body = appendIndex(append(r.body, wabin.OpcodeMiscPrefix, wabin.OpcodeMiscTableSize), in.Index)
		r.body = appendSigned(append(r.body, wabin.OpcodeI32Const), int64(int32(r.module.Tables[in.Index].Max)))
		r.body = appendIndex(append(r.body, wabin.OpcodeCall), r.module.ImportedFunctions+1)
	}
	r.body = append(r.body, r.module.Bytes(in.Span)...)
	if in.Op == wasm.OpLoop && !r.labelAt(0).checksOnTheWay() {
		r.check()
	}
}

// opposites has, for each test of integers, the code for its negation. Go negates most of its
// tests, and wazero branches on a test in one instruction only if that is not negated.
var opposites = func() map[wasm.Op][]byte {
	all := map[wasm.Op][]byte{
		wasm.Op(wabin.OpcodeI32Eqz): {wabin.OpcodeI32Const, 0, wabin.OpcodeI32Ne},
		wasm.Op(wabin.OpcodeI64Eqz): {wabin.OpcodeI64Const, 0, wabin.OpcodeI64Ne},
	}
	for _, pair := range [][2]wabin.Opcode{
		{wabin.OpcodeI32Eq, wabin.OpcodeI32Ne}, {wabin.OpcodeI64Eq, wabin.OpcodeI64Ne},
		{wabin.OpcodeI32LtS, wabin.OpcodeI32GeS}, {wabin.OpcodeI64LtS, wabin.OpcodeI64GeS},
		{wabin.OpcodeI32LtU, wabin.OpcodeI32GeU}, {wabin.OpcodeI64LtU, wabin.OpcodeI64GeU},
		{wabin.OpcodeI32GtS, wabin.OpcodeI32LeS}, {wabin.OpcodeI64GtS, wabin.OpcodeI64LeS},
		{wabin.OpcodeI32GtU, wabin.OpcodeI32LeU}, {wabin.OpcodeI64GtU, wabin.OpcodeI64LeU},
	} {
		all[wasm.Op(pair[0])], all[wasm.Op(pair[1])] = []byte{pair[1]}, []byte{pair[0]}
	}
	return all
}()

// appendSigned is a signed LEB128 encoder that, unlike wabin's, does not allocate.
func appendSigned(out []byte, n int64) []byte {
	for ; n >= 0x40 || n < -0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)&0x7f)
}
