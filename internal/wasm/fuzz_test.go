package wasm_test

import (
	"encoding/binary"
	"errors"
	"runtime"
	"strings"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// everySection has an entry in each section that can have one.
func everySection() []byte {
	m := wasmtest.Printing("hello", wasmtest.Forever()...)
	m.TableSection = []*wabin.Table{{Min: 1, Type: wabin.RefTypeFuncref}}
	m.GlobalSection = []*wabin.Global{{Type: &wabin.GlobalType{ValType: wabin.ValueTypeI32}, Init: wasmtest.Constant(7)}}
	m.ElementSection = []*wabin.ElementSegment{{OffsetExpr: wasmtest.Constant(0), Init: []*wabin.Index{new(wabin.Index(2))}}}
	m.StartSection = new(wabin.Index(2))
	m.NameSection = &wabin.NameSection{FunctionNames: wabin.NameMap{{Index: 2, Name: "main"}}}
	return wasmtest.Encode(m)
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// FuzzBounds checks that no count in a file is believed, and that all which Parse hands on lies inside the file.
func FuzzBounds(f *testing.F) {
	f.Add(everySection())
	f.Add(everySection()[:60])
	for _, id := range wasm.SectionOrder {
		f.Add(wasm.AppendSection([]byte(wasm.Header), id, binary.AppendUvarint(nil, 900_000)))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		var m *wasm.Module
		var err error
		if size := allocatedBy(func() { m, err = wasm.Parse(file) }); size > 1<<20+500*uint64(len(file)) {
			t.Fatalf("%d bytes took %d of memory", len(file), size)
		}
		if err != nil {
			if text := err.Error(); strings.Contains(text, "\n") || !strings.Contains(text, "; ") {
				t.Fatalf("%q is not one line with a next step", text)
			}
			return
		}
		inside := func(s wasm.Span, id wabin.SectionID) {
			if section := m.Sections[id]; s.Start < max(section.Start, len(wasm.Header)) || s.End < s.Start || s.End > min(section.End, len(file)) {
				t.Fatalf("%v is outside section %d, at %v", s, id, section.Span)
			}
		}
		for id, section := range m.Sections {
			inside(section.Span, id)
			for _, ref := range section.FunctionRefs {
				inside(ref.Span, id)
				if ref.Index >= m.Functions {
					t.Fatalf("function %d of %d", ref.Index, m.Functions)
				}
			}
		}
		for _, segment := range m.Data {
			inside(segment.Span, wabin.SectionIDData)
		}
		for i, body := range m.Bodies {
			inside(body.Code, wabin.SectionIDCode)
			if int(body.Locals) < m.SignatureOf(m.ImportedFunctions+uint32(i)).Params || body.Locals > m.MostLocals {
				t.Fatalf("body %d has %d locals", i, body.Locals)
			}
		}
		if names := m.FunctionNames(); len(names) != int(m.ImportedFunctions)+len(m.Bodies) {
			t.Fatalf("%d names for %d imported functions and %d bodies", len(names), m.ImportedFunctions, len(m.Bodies))
		}
	})
}

// FuzzInstructions checks that they tile a body and name only what exists, and that code which wazero validates is read.
func FuzzInstructions(f *testing.F) {
	f.Add(wasmtest.Forever(wabin.OpcodeNop))
	f.Add([]byte("\x02\x40\x41\x01\x0e\x02\x00\x01\x00\x0b\x10\x00"))                         // br_table and a call
	f.Add([]byte("\x41\x00\x28\x02\x10\x04\x7f\x23\x00\x05\x41\x7f\x0b\x11\x00\x00"))         // a load, if, else and call_indirect
	f.Add([]byte("\x41\x00\x41\x00\x41\x08\xfc\x0a\x00\x00\x42\x7f\xfd\x12\xfd\x1d\x01\x1a")) // memory.copy and vectors
	f.Add([]byte("\x0e\xff\xff\xff\xff\x0f"))
	f.Add([]byte("\x00\xfd\xfd\x00"))
	f.Add([]byte("\x00\xfd\xfd\xfd\xfd\xfd0\x00"))
	f.Fuzz(func(t *testing.T, code []byte) {
		module := wasmtest.Command(code)
		module.TableSection = []*wabin.Table{{Min: 1, Type: wabin.RefTypeFuncref}}
		module.GlobalSection = []*wabin.Global{{Type: &wabin.GlobalType{ValType: wabin.ValueTypeI32, Mutable: true}, Init: wasmtest.Constant(0)}}
		m, err := wasm.Parse(wasmtest.Encode(module))
		if err != nil {
			t.Fatal(err)
		}
		body := m.Bodies[0]
		scanner, at, depth := m.Scan(body), body.Code.Start, 1
		for ; scanner.Next(); at = scanner.End {
			if scanner.Start != at || scanner.End <= at {
				t.Fatalf("after byte %d comes %v", at, scanner.Span)
			}
			switch scanner.Op {
			case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
				depth++
			case wasm.OpEnd:
				depth--
			case wasm.OpBrTable:
				if labels := m.Labels(scanner.Instruction); len(labels) >= scanner.End-at {
					t.Fatalf("%d labels in %v", len(labels), scanner.Span)
				}
			case wasm.OpCall, wasm.OpReturnCall, wasm.OpRefFunc, wasm.Op(wabin.OpcodeGlobalGet), wasm.Op(wabin.OpcodeGlobalSet):
				if scanner.Index != 0 {
					t.Fatalf("%#x names %d, and there is only one", scanner.Op, scanner.Index)
				}
			}
		}
		switch err := scanner.Err(); {
		case err == nil && (at != body.Code.End || depth != 0):
			t.Fatalf("it stops at byte %d of %d, in %d blocks", at, body.Code.End, depth)
		case err != nil && !errors.Is(err, errors.ErrUnsupported) && !declaresTooMuch(err) && !hasOddOpcode(m.File[at:]) && wasmtest.Validate(t.Context(), m.File) == nil:
			t.Fatalf("valid code is refused: %v", err)
		}
	})
}

// declaresTooMuch is for code that wazero must not see, since it would allocate what is claimed.
func declaresTooMuch(err error) bool { return strings.Contains(err.Error(), "are declared") }

// hasOddOpcode is for code that wazero misreads: it takes an opcode's second byte for an instruction, and only 1 is a nop.
func hasOddOpcode(code []byte) bool {
	return len(code) > 2 && (code[0] == wabin.OpcodeVecPrefix || code[0] == wabin.OpcodeMiscPrefix) && code[1] >= 0x80 && code[2] != wabin.OpcodeNop
}
