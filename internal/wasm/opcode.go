package wasm

import wabin "github.com/tetratelabs/wabin/wasm"

// An Op is an instruction's opcode. A prefixed one has its prefix in the high byte.
type Op uint16

// The opcodes that other packages act on.
const (
	OpUnreachable        Op = 0x00
	OpBlock              Op = 0x02
	OpLoop               Op = 0x03
	OpIf                 Op = 0x04
	OpElse               Op = 0x05
	OpEnd                Op = 0x0b
	OpBr                 Op = 0x0c
	OpBrIf               Op = 0x0d
	OpBrTable            Op = 0x0e
	OpReturn             Op = 0x0f
	OpCall               Op = 0x10
	OpCallIndirect       Op = 0x11
	OpReturnCall         Op = 0x12
	OpReturnCallIndirect Op = 0x13
	OpDrop               Op = 0x1a
	OpSelect             Op = 0x1b
	OpTypedSelect        Op = 0x1c
	OpLocalGet           Op = 0x20
	OpLocalSet           Op = 0x21
	OpLocalTee           Op = 0x22
	OpGlobalGet          Op = 0x23
	OpGlobalSet          Op = 0x24
	OpTableSet           Op = 0x26
	OpI32Const           Op = 0x41
	OpI64Const           Op = 0x42
	OpRefFunc            Op = 0xd2
	OpMemoryInit         Op = 0xfc08
	OpDataDrop           Op = 0xfc09
	OpMemoryCopy         Op = 0xfc0a
	OpMemoryFill         Op = 0xfc0b
	OpTableInit          Op = 0xfc0c
	OpElemDrop           Op = 0xfc0d
	OpTableCopy          Op = 0xfc0e
	OpTableGrow          Op = 0xfc0f
	OpTableFill          Op = 0xfc11
)

const (
	opDataDrop  Op = 0xfc09
	opElemDrop  Op = 0xfc0d
	opTableSize Op = 0xfc10
	opV128Const Op = 0xfd0c
)

// IsInteger reports whether the instruction's Value is a constant that it pushes.
func (op Op) IsInteger() bool { return op == OpI32Const || op == OpI64Const }

// IsLoad reports whether it reads a number from memory.
func (op Op) IsLoad() bool { return 0x28 <= op && op <= 0x35 }

// IsStore reports whether it writes a number to memory.
func (op Op) IsStore() bool { return 0x36 <= op && op <= 0x3e }

var widths = [...]uint8{
	4, 8, 4, 8, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4, // loads
	4, 8, 4, 8, 1, 2, 1, 2, 4, // stores
}

// Width returns how many bytes a load or a store moves.
func (op Op) Width() int {
	return int(widths[op-0x28])
}

// IsComparison reports whether it compares two numbers.
func (op Op) IsComparison() bool { return 0x46 <= op && op <= 0x66 && op != 0x50 }

// IsEquality reports whether it asks if two integers are equal, or if they differ.
func (op Op) IsEquality() bool { return op == 0x46 || op == 0x47 || op == 0x51 || op == 0x52 }

func (op Op) isWithin(first, last wabin.Opcode) bool { return Op(first) <= op && op <= Op(last) }

// Operands returns how many values it takes and leaves. That is not known for calls and
// branches, nor for the instructions on vectors, tables and references.
func (op Op) Operands() (pops, pushes int, known bool) {
	const firstSaturating, lastSaturating = 0xfc00, 0xfc07 // the conversions from floats that do not trap
	switch op {
	case OpLocalGet, OpGlobalGet, Op(wabin.OpcodeMemorySize), OpI32Const, OpI64Const, Op(wabin.OpcodeF32Const), Op(wabin.OpcodeF64Const):
		return 0, 1, true
	case OpLocalSet, OpGlobalSet, OpDrop:
		return 1, 0, true
	case OpSelect, OpTypedSelect:
		return 3, 1, true
	case OpMemoryCopy, OpMemoryFill:
		return 3, 0, true
	case Op(wabin.OpcodeNop):
		return 0, 0, true
	}
	switch {
	case op.IsStore():
		return 2, 0, true
	case op.IsComparison(), op.isWithin(wabin.OpcodeI32Add, wabin.OpcodeI32Rotr), op.isWithin(wabin.OpcodeI64Add, wabin.OpcodeI64Rotr),
		op.isWithin(wabin.OpcodeF32Add, wabin.OpcodeF32Copysign), op.isWithin(wabin.OpcodeF64Add, wabin.OpcodeF64Copysign):
		return 2, 1, true
	case op == OpLocalTee, op.isWithin(wabin.OpcodeI32Load, wabin.OpcodeI64Extend32S), firstSaturating <= op && op <= lastSaturating:
		return 1, 1, true
	}
	return 0, 0, false
}

// IsPartial reports whether it is arithmetic that traps for some operands: a division, or a conversion from a float.
func (op Op) IsPartial() bool {
	return op.isWithin(wabin.OpcodeI32DivS, wabin.OpcodeI32RemU) || op.isWithin(wabin.OpcodeI64DivS, wabin.OpcodeI64RemU) ||
		op.isWithin(wabin.OpcodeI32TruncF32S, wabin.OpcodeI32TruncF64U) || op.isWithin(wabin.OpcodeI64TruncF32S, wabin.OpcodeI64TruncF64U)
}

func (op Op) isConstant() bool {
	switch op {
	case OpGlobalGet, 0xd0, OpRefFunc, // 0xd0 is ref.null
		OpI32Const, OpI64Const, 0x43, 0x44, opV128Const, // f32 and f64.const
		0x6a, 0x6b, 0x6c, 0x7c, 0x7d, 0x7e: // i32 and i64 add, sub and mul
		return true
	}
	return false
}
