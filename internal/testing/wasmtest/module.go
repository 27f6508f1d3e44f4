// Package wasmtest gives tests their modules: small ones made byte by byte,
// guests built from source, and real programs.
package wasmtest

import (
	"slices"
	"testing"

	"github.com/tetratelabs/wabin/binary"
	"github.com/tetratelabs/wabin/leb128"
	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// NoResult is the type of a block that takes and leaves nothing.
const NoResult = 0x40

// An Import is a WASI function whose parameters and result are all i32.
type Import struct {
	Name   string
	Params int
}

// Command returns a module with one page of memory, whose _start has four i32
// locals and runs the code. The imports are functions 0, 1 and so on.
func Command(code []byte, imports ...Import) *wabin.Module {
	const i32 = wabin.ValueTypeI32
	m := &wabin.Module{
		TypeSection:     []*wabin.FunctionType{{}},
		FunctionSection: []wabin.Index{0},
		MemorySection:   &wabin.Memory{Min: 1},
		ExportSection:   []*wabin.Export{{Type: wabin.ExternTypeFunc, Name: "_start", Index: uint32(len(imports))}},
		CodeSection:     []*wabin.Code{{LocalTypes: []byte{i32, i32, i32, i32}, Body: slices.Concat(code, []byte{wabin.OpcodeEnd})}},
	}
	for i, imp := range imports {
		signature := &wabin.FunctionType{Params: slices.Repeat([]byte{i32}, imp.Params), Results: []byte{i32}}
		if imp.Name == "proc_exit" {
			signature.Results = nil
		}
		m.TypeSection = append(m.TypeSection, signature)
		m.ImportSection = append(m.ImportSection, &wabin.Import{Module: "wasi_snapshot_preview1", Name: imp.Name, DescFunc: uint32(i + 1)})
	}
	return m
}

// WithData adds a data segment to a module.
func WithData(m *wabin.Module, address int32, data string) *wabin.Module {
	m.DataSection = append(m.DataSection, &wabin.DataSegment{OffsetExpression: Constant(address), Init: []byte(data)})
	return m
}

// Constant returns the constant expression for an i32.
func Constant(n int32) *wabin.ConstantExpression {
	return &wabin.ConstantExpression{Opcode: wabin.OpcodeI32Const, Data: leb128.EncodeInt32(n)}
}

// Encode returns a module's binary.
func Encode(m *wabin.Module) []byte { return binary.EncodeModule(m) }

// I32 returns code that pushes constants.
func I32(values ...int32) (code []byte) {
	for _, n := range values {
		code = append(append(code, wabin.OpcodeI32Const), leb128.EncodeInt32(n)...)
	}
	return code
}

// Forever returns code that repeats other code.
func Forever(code ...byte) []byte {
	return slices.Concat([]byte{wabin.OpcodeLoop, NoResult}, code, []byte{wabin.OpcodeBr, 0, wabin.OpcodeEnd})
}

// Printing returns a module that writes text to stdout and then runs more code.
func Printing(text string, then ...byte) *wabin.Module {
	const textAt = 16
	store := []byte{wabin.OpcodeI32Store, 0, 0}
	m := Command(slices.Concat(
		I32(0, textAt), store, I32(4, int32(len(text))), store,
		I32(1, 0, 1, 8), []byte{wabin.OpcodeCall, 0, wabin.OpcodeDrop}, then,
	), Import{"fd_write", 4}, Import{"proc_exit", 1})
	m.MemorySection.Min += uint32((textAt + len(text)) >> 16)
	return WithData(m, textAt, text)
}

// Stripped returns a module with no custom sections, and so no name section.
func Stripped(t testing.TB, module []byte) []byte {
	t.Helper()
	m, err := wasm.Parse(module)
	if err != nil {
		t.Fatal(err)
	}
	return m.Extract(wasm.SectionOrder...)
}
