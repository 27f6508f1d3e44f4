package meter

import (
	"slices"

	"github.com/tetratelabs/wabin/leb128"
	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/symbols"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

const (
	// localsPerUnit prices the locals that each call has to zero.
	localsPerUnit = 64
	// maxUnchecked bounds the fuel spent in one frame between checks. Without
	// it, returning from a deep recursion could run for hours unchecked.
	maxUnchecked = 1024
)

// A rewriter meters code. It cuts each function into stretches that have no
// branch into or out of their middle, and charges for each as it is entered.
// Looking at the tank costs more than charging, so that is done only where a
// function or loop starts, and as often as maxUnchecked needs.
type rewriter struct {
	module        *wasm.Module
	tank, scratch uint32 // globals

	getTank, subtract, check []byte // fixed pieces of code

	body      []byte // of the current function, up to the current stretch
	stretch   []byte
	cost      int64 // of the stretch
	mustCheck bool  // as the stretch is entered
	unchecked int64 // the most that any path to the stretch has spent since a check
	labels    []int64

	probed bool      // the current function
	read   wasm.Span // since the last probe
	probes []wasm.Span
	bodies []wasm.Span // in the new code section
}

func newRewriter(m *wasm.Module) *rewriter {
	const noResult = 0x40
	r := &rewriter{module: m, tank: m.Globals, scratch: m.Globals + 1}
	r.getTank = instruction(wabin.OpcodeGlobalGet, r.tank)
	r.subtract = slices.Concat([]byte{wabin.OpcodeI64Sub}, instruction(wabin.OpcodeGlobalSet, r.tank))
	r.check = slices.Concat(
		r.getTank, []byte{wabin.OpcodeI64Const, 0, wabin.OpcodeI64LtS, wabin.OpcodeIf, noResult},
		instruction(wabin.OpcodeCall, m.ImportedFunctions), []byte{wabin.OpcodeEnd})
	return r
}

func instruction(opcode wabin.Opcode, index uint32) []byte { return appendIndex([]byte{opcode}, index) }

// function returns the new index of one of the module's functions.
func (r *rewriter) function(index uint32) uint32 {
	if index >= r.module.ImportedFunctions {
		return index + addedImports
	}
	return index
}

func (r *rewriter) codeSection(names *symbols.Table) ([]byte, error) {
	section := r.module.Sections[wabin.SectionIDCode]
	out := appendIndex(make([]byte, 0, 2*(section.End-section.Start)), uint32(len(r.module.Bodies))+1)
	for i, body := range r.module.Bodies {
		function := r.module.ImportedFunctions + uint32(i)
		r.probed, r.stretch = names.Own[function], r.reportLookUp(r.stretch, function, names)
		if err := r.rewriteBody(i, body); err != nil {
			return nil, err
		}
		start := len(out)
		out = append(appendIndex(out, uint32(len(r.body))), r.body...)
		r.bodies = append(r.bodies, wasm.Span{Start: start, End: len(out)})
	}
	reader := r.probeReader()
	return append(appendIndex(out, uint32(len(reader))), reader...), nil
}

func (r *rewriter) rewriteBody(index int, body wasm.Body) error {
	r.body = append(r.body[:0], r.module.Bytes(body.Declarations)...)
	r.setEntry(index)
	r.cost, r.mustCheck = int64(body.Locals/localsPerUnit), true
	r.labels = append(r.labels[:0], 0)
	r.read.Start = body.Code.Start
	code := r.module.Scan(body)
	for code.Next() {
		r.read.End = code.End
		r.emit(code.Instruction)
		r.follow(code.Instruction)
	}
	return code.Err()
}

// emit adds an instruction to the stretch, with its charge by length if it has one.
func (r *rewriter) emit(in wasm.Instruction) {
	switch in.Op {
	case wasm.OpCall, wasm.OpReturnCall, wasm.OpRefFunc:
		r.stretch = appendIndex(append(r.stretch, byte(in.Op)), r.function(in.Index))
		return
	case wasm.OpMemoryCopy, wasm.OpMemoryFill, wasm.OpMemoryInit:
		r.chargeLength(bytesPerUnitShift)
	case wasm.OpTableCopy, wasm.OpTableFill, wasm.OpTableInit:
		r.chargeLength(0)
	case wasm.OpTableGrow:
		r.stretch = appendIndex(append(r.stretch, wabin.OpcodeMiscPrefix, wabin.OpcodeMiscTableSize), in.Index)
		r.stretch = append(append(r.stretch, wabin.OpcodeI32Const), leb128.EncodeInt32(int32(r.module.Tables[in.Index].Max))...)
		r.stretch = appendIndex(append(r.stretch, wabin.OpcodeCall), r.module.ImportedFunctions+1)
	}
	r.stretch = append(r.stretch, r.module.Bytes(in.Span)...)
}

// chargeLength charges for the length on top of the stack, and leaves it there.
func (r *rewriter) chargeLength(shift byte) {
	getLength := instruction(wabin.OpcodeGlobalGet, r.scratch)
	r.stretch = append(r.stretch, slices.Concat(
		instruction(wabin.OpcodeGlobalSet, r.scratch),
		r.getTank, getLength, []byte{wabin.OpcodeI32Const, shift, wabin.OpcodeI32ShrU, wabin.OpcodeI64ExtendI32U},
		r.subtract, r.check, getLength)...)
}

// follow counts an instruction and ends the stretch where control can leave or
// join it. Each open label holds the most unchecked fuel of any branch to it.
func (r *rewriter) follow(in wasm.Instruction) {
	top := len(r.labels) - 1
	switch in.Op {
	case wasm.OpBlock:
		r.labels = append(r.labels, 0)
	case wasm.OpLoop:
		r.endStretch()
		r.labels = append(r.labels, 0)
		r.mustCheck = true
	case wasm.OpElse:
		r.endStretch()
		r.unchecked = max(r.unchecked, r.labels[top])
		r.labels[top] = r.unchecked
	case wasm.OpEnd:
		r.endStretch()
		r.unchecked = max(r.unchecked, r.labels[top])
		r.labels = r.labels[:top]
	case wasm.OpIf:
		r.cost++
		r.endStretch()
		r.labels = append(r.labels, r.unchecked)
	case wasm.OpBr, wasm.OpBrIf:
		r.cost++
		r.endStretch()
		target := &r.labels[top-int(in.Index)]
		*target = max(*target, r.unchecked)
	case wasm.OpBrTable:
		r.cost++
		r.mustCheck = true // which leaves nothing to carry to its many labels
		r.endStretch()
	case wasm.OpReturn, wasm.OpReturnCall, wasm.OpReturnCallIndirect, wasm.OpUnreachable:
		r.cost++
		r.endStretch()
	default:
		r.cost++
	}
}

func (r *rewriter) endStretch() {
	if r.cost > 0 {
		r.body = appendPositive(append(append(r.body, r.getTank...), wabin.OpcodeI64Const), r.cost)
		r.body = append(r.body, r.subtract...)
		if r.probed {
			r.probe()
		}
	}
	if r.unchecked += r.cost; r.mustCheck || r.unchecked > maxUnchecked {
		r.body = append(r.body, r.check...)
		r.unchecked = 0
	}
	r.body = append(r.body, r.stretch...)
	r.stretch, r.cost, r.mustCheck = r.stretch[:0], 0, false
}

// appendPositive is a signed LEB128 encoder that, unlike wabin's, does not allocate.
func appendPositive(out []byte, n int64) []byte {
	for ; n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n))
}
