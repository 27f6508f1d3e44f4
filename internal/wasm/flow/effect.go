package flow

import (
	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// operandCounts returns how many operands an instruction takes and leaves.
func (a *analysis) operandCounts(in wasm.Instruction) (pops, pushes int) {
	const lastSaturating = 0xfc07
	within := func(first, last byte) bool { return wasm.Op(first) <= in.Op && in.Op <= wasm.Op(last) }
	switch in.Op {
	case wasm.OpLocalGet, wasm.OpGlobalGet, wasm.Op(wabin.OpcodeMemorySize):
		return 0, 1
	case wasm.OpLocalSet, wasm.OpGlobalSet, wasm.OpDrop:
		return 1, 0
	case wasm.OpSelect, wasm.OpTypedSelect:
		return 3, 1
	case wasm.OpMemoryCopy, wasm.OpMemoryFill:
		return 3, 0
	case wasm.Op(wabin.OpcodeNop):
		return 0, 0
	case wasm.OpCall, wasm.OpReturnCall:
		return a.SignatureOf(in.Index).Params, a.SignatureOf(in.Index).Results
	case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
		return a.Signatures[in.Value].Params + 1, a.Signatures[in.Value].Results
	}
	switch {
	case within(wabin.OpcodeI32Const, wabin.OpcodeF64Const):
		return 0, 1
	case in.Op.IsStore():
		return 2, 0
	case in.Op.IsComparison(), within(wabin.OpcodeI32Add, wabin.OpcodeI32Rotr), within(wabin.OpcodeI64Add, wabin.OpcodeI64Rotr),
		within(wabin.OpcodeF32Add, wabin.OpcodeF32Copysign), within(wabin.OpcodeF64Add, wabin.OpcodeF64Copysign):
		return 2, 1
	case in.Op == wasm.OpLocalTee, within(wabin.OpcodeI32Load, wabin.OpcodeI64Extend32S), in.Op>>8 == lastSaturating>>8 && in.Op <= lastSaturating:
		return 1, 1
	}
	panic(giveUp("it uses vector, table or reference instructions"))
}
