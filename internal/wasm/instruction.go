package wasm

import (
	"fmt"
	"math"

	wabin "github.com/tetratelabs/wabin/wasm"
)

// An Instruction is an opcode with its immediates.
type Instruction struct {
	Span
	Op Op
	// Index is the function, table, label, local or global that it names, if any.
	Index uint32
	// Value is an integer constant, the offset of a load or a store, or the
	// type of an indirect call or of a block (see [Module.BlockSignature]).
	Value int64
}

// A Scanner reads the instructions of one function. It checks that blocks
// nest, and that each function, global, table and type named exists, so that
// code cannot name one that is added to the module afterwards.
type Scanner struct {
	// Instruction is the one that Next read.
	Instruction
	reader reader
	depth  uint32
}

// Scan returns a scanner at the start of a body's code.
func (m *Module) Scan(body Body) *Scanner {
	return &Scanner{reader: m.reader(body.Code), depth: 1}
}

// Next reads an instruction. It returns false after the last one, or on an error.
func (s *Scanner) Next() bool {
	r := &s.reader
	if s.depth == 0 {
		if r.remaining() > 0 {
			r.malformed("there is code after the end of a function")
		}
		return false
	}
	s.Instruction = r.instruction()
	switch s.Op {
	case OpBlock, OpLoop, OpIf:
		s.depth++
	case OpEnd:
		s.depth--
	case OpBr, OpBrIf:
		if s.Index >= s.depth {
			r.malformed(fmt.Sprintf("label %d does not exist", s.Index))
		}
	}
	return r.err == nil
}

// Err returns the error that stopped Next, if any.
func (s *Scanner) Err() error { return s.reader.err }

// Labels returns the labels of a br_table that was scanned, with the default last.
func (m *Module) Labels(in Instruction) []uint32 {
	r := m.reader(Span{in.Start + 1, in.End})
	labels := make([]uint32, r.u32()+1)
	for i := range labels {
		labels[i] = r.u32()
	}
	return labels
}

func (r *reader) instruction() Instruction {
	start := r.pos
	code := r.byte()
	op, index, value := Op(code), uint32(0), int64(0)
	switch code {
	case wabin.OpcodeLocalGet, wabin.OpcodeLocalSet, wabin.OpcodeLocalTee, wabin.OpcodeBr, wabin.OpcodeBrIf:
		index = r.u32()
	case wabin.OpcodeI32Const:
		value = r.signed(32)
	case wabin.OpcodeI64Const:
		value = r.signed(64)
	case wabin.OpcodeF32Const:
		r.bytes(4)
	case wabin.OpcodeF64Const:
		r.bytes(8)
	case wabin.OpcodeGlobalGet, wabin.OpcodeGlobalSet:
		index = r.index("global", r.module.Globals)
	case wabin.OpcodeBlock, wabin.OpcodeLoop, wabin.OpcodeIf:
		value = r.blockType()
	case wabin.OpcodeBrTable:
		r.each("labels", math.MaxUint32, func() { r.u32() })
		r.u32()
	case wabin.OpcodeCall, byte(OpReturnCall), wabin.OpcodeRefFunc:
		index = r.index("function", r.module.Functions)
	case wabin.OpcodeCallIndirect, byte(OpReturnCallIndirect):
		value = int64(r.index("type", r.module.Types))
		index = r.tableIndex()
	case wabin.OpcodeTableGet, wabin.OpcodeTableSet:
		index = r.tableIndex()
	case wabin.OpcodeMemorySize, wabin.OpcodeMemoryGrow:
		r.memoryIndex()
	case wabin.OpcodeTypedSelect:
		if r.byte() != 1 {
			r.malformed("a select does not have exactly one type")
		}
		r.valueType()
	case wabin.OpcodeRefNull:
		r.referenceType()
	case wabin.OpcodeMiscPrefix:
		op, index = r.miscInstruction()
	case wabin.OpcodeVecPrefix:
		op = r.vectorInstruction()
	case wabin.OpcodeUnreachable, wabin.OpcodeNop, wabin.OpcodeElse, wabin.OpcodeEnd,
		wabin.OpcodeReturn, wabin.OpcodeDrop, wabin.OpcodeSelect, wabin.OpcodeRefIsNull:
	case 0x06, 0x07, 0x08, 0x09, 0x0a, 0x18, 0x19, 0x1f: // try, catch, throw and the other exception instructions
		r.fail(errExceptions)
	case 0x14, 0x15, 0xd3, 0xd4, 0xd5, 0xd6, 0xfb: // call_ref, br_on_null and the GC prefix
		r.fail(errGC)
	case 0xfe:
		r.fail(errThreads)
	default:
		if wabin.OpcodeI32Load <= code && code <= wabin.OpcodeI64Store32 {
			value = int64(r.memoryArgument())
		} else if code < wabin.OpcodeI32Eqz || code > wabin.OpcodeI64Extend32S {
			r.malformed(fmt.Sprintf("unknown instruction %#02x", code))
		}
	}
	return Instruction{Span{start, r.pos}, op, index, value}
}

func (r *reader) miscInstruction() (op Op, table uint32) {
	const lastSaturating, firstWide, lastWide = 0x07, 0x13, 0x16
	code := r.subOpcode()
	op = Op(wabin.OpcodeMiscPrefix)<<8 | Op(min(code, 0xff))
	switch op {
	case OpMemoryInit:
		r.u32()
		r.memoryIndex()
	case opDataDrop, opElemDrop:
		r.u32()
	case OpMemoryCopy:
		r.memoryIndex()
		r.memoryIndex()
	case OpMemoryFill:
		r.memoryIndex()
	case OpTableInit:
		r.u32()
		table = r.tableIndex()
	case OpTableCopy:
		table = r.tableIndex()
		r.tableIndex()
	case OpTableGrow, opTableSize, OpTableFill:
		table = r.tableIndex()
	default:
		if firstWide <= code && code <= lastWide {
			r.fail(errWideMath)
		} else if code > lastSaturating {
			r.malformed(fmt.Sprintf("unknown instruction 0xfc %d", code))
		}
	}
	return op, table
}

func (r *reader) vectorInstruction() Op {
	code := r.subOpcode()
	switch {
	case code > 0xff:
		r.fail(errRelaxedSIMD)
	case code <= 0x0b, code == 0x5c, code == 0x5d: // loads and stores
		r.memoryArgument()
	case code <= 0x0d: // const, shuffle
		r.bytes(16)
	case 0x15 <= code && code <= 0x22: // extract and replace a lane
		r.byte()
	case 0x54 <= code && code <= 0x5b: // load and store a lane
		r.memoryArgument()
		r.byte()
	}
	return Op(wabin.OpcodeVecPrefix)<<8 | Op(byte(code))
}

// subOpcode reads the number after a prefix, and refuses one that is padded. wazero takes
// its first byte for the opcode and the rest for other instructions, which could hide a
// loop from the meter.
func (r *reader) subOpcode() uint32 {
	start := r.pos
	code := r.u32()
	if r.pos-start > 1 && r.data[r.pos-1] == 0 {
		r.malformed("an opcode is not in its shortest form")
	}
	return code
}

func (r *reader) tableIndex() uint32 { return r.index("table", uint32(len(r.module.Tables))) }

func (r *reader) memoryIndex() {
	if r.byte() != 0 {
		r.malformed("an instruction names a memory other than 0")
	}
}

func (r *reader) memoryArgument() (offset uint32) {
	const namesMemory = 1 << 6
	if alignment := r.u32(); alignment >= namesMemory {
		r.fail(errMultiMemory)
	}
	return r.u32()
}
