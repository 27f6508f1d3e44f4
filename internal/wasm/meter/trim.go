package meter

import (
	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A trimmer copies metered functions, and leaves the compiler less to do.
type trimmer struct {
	boundsSharer
	// isPruned chooses the functions whose calls become traps. If it is nil, no traps are added at all.
	isPruned func(function uint32) bool
	trimmed  []byte
}

func newTrimmer(metered *wasm.Module, isPruned func(function uint32) bool) *trimmer {
	return &trimmer{boundsSharer: boundsSharer{module: metered, straight: straight{locals: map[uint32]sum{}}}, isPruned: isPruned}
}

// appendBody appends a function's locals and its code.
func (t *trimmer) appendBody(out []byte, body int, code wasm.Span, expected entries) []byte {
	given := t.module.Bodies[body]
	t.firstBase, t.bases = given.Locals, 0
	t.trimmed = t.appendCode(t.trimmed[:0], code, expected)
	return append(t.appendLocals(out, t.module.Bytes(given.Declarations)), t.trimmed...)
}

func (t *trimmer) appendCode(out []byte, code wasm.Span, expected entries) []byte {
	// From kept on, out has no branch, label or call. A trap replaces that too, and the rest of its block.
	kept := len(out)
	for in := t.module.Scan(wasm.Body{Code: code}); in.Next(); {
		if in.Op == wasm.OpCall && t.isPruned != nil && t.isPruned(in.Index) {
			t.reset()
			out = append(out[:kept], wabin.OpcodeUnreachable)
			skipRestOfBlock(in)
		}
		switch {
		case canBeStraight(in.Op):
			t.add(in.Instruction)
		case in.Op == wasm.OpBrTable && expected.Likely != nil:
			out, expected = t.appendDispatch(t.flush(out), in.Instruction, expected), entries{}
		default:
			out = append(t.flush(out), t.module.Bytes(in.Span)...)
		}
		if isFree(in.Op) || movesControl(in.Op) || isCall(in.Op) {
			kept = len(out)
		}
	}
	return out
}

// appendDispatch puts tests before a dispatch's br_table. Where a trap will do, that replaces the
// br_table, since a place compiles sooner and better with one path fewer.
func (t *trimmer) appendDispatch(out []byte, dispatch wasm.Instruction, expected entries) []byte {
	table := t.module.Labels(dispatch)
	out = expected.appendTests(out, expected.Likely, table)
	if t.isPruned == nil {
		return append(out, t.module.Bytes(dispatch.Span)...)
	}
	return append(expected.appendTests(out, expected.Rare, table), wabin.OpcodeUnreachable)
}

// skipRestOfBlock moves a scanner on to the else or the end of the block that it is in.
func skipRestOfBlock(in *wasm.Scanner) {
	for depth := 0; in.Next(); {
		switch {
		case in.Op == wasm.OpBlock || in.Op == wasm.OpLoop || in.Op == wasm.OpIf:
			depth++
		case depth == 0 && (in.Op == wasm.OpElse || in.Op == wasm.OpEnd):
			return
		case in.Op == wasm.OpEnd:
			depth--
		}
	}
}
