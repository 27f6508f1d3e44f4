package symbols

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// Go gives its first function the table index firstPC, and makes a function's
// address by shifting that.
const (
	firstPC = 0x1000
	pcShift = 16
	// Word is the size of a pointer in Go, which is 64 bits even here.
	Word = 8
)

// pclntabHeader starts the table from which Go, since 1.20, prints a stack
// trace. Stripping a module leaves it, as the runtime needs it.
const pclntabHeader = "\xf1\xff\xff\xff\x00\x00\x01\x08"

// A GoTable is what Go's runtime knows of the module. debug/gosym reads the
// same table, but gives no arguments, stack objects or types.
type GoTable struct {
	// Mutable is the address of the first variable, below which all is read-only. End is the address after the last.
	Mutable, End uint64

	memory        *wasm.InitialMemory
	imported      uint32
	records       []uint64 // the address of each body's runtime._func
	types, gofunc uint64
}

// readGo returns nil if the module is not Go's. Otherwise it fills in the name of each
// function that has code. It finds the table by its header and the number of functions,
// and then runtime.moduledata, which starts with pointers to that header and to the names.
func readGo(m *wasm.Module, memory *wasm.InitialMemory, names []string) *GoTable {
	// These are the positions of fields, in words: first in the table's header, and then in runtime.moduledata.
	const namesField, functionsField, longestName = 4, 8, 1024
	const noptrdata, end, types, gofunc = 24, 34, 37, 40
	header, found := memory.Find(binary.LittleEndian.AppendUint64([]byte(pclntabHeader), uint64(len(names))))
	if !found {
		return nil
	}
	field := func(start, n uint64) uint64 { return memory.Uint(start+n*Word, Word) }
	nameTable, functions := header+field(header, namesField), header+field(header, functionsField)
	moduleData, found := memory.Find(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, header), nameTable))
	if !found {
		return nil
	}
	t := &GoTable{memory: memory, imported: m.ImportedFunctions}
	t.Mutable, t.End = field(moduleData, noptrdata), field(moduleData, end)
	t.types, t.gofunc = field(moduleData, types), field(moduleData, gofunc)
	for i := range uint64(len(names)) {
		record := functions + memory.Uint(functions+8*i+4, 4)
		name, _, _ := bytes.Cut(memory.Bytes(nameTable+memory.Uint(record+4, 4), longestName), []byte{0})
		t.records, names[i] = append(t.records, record), string(name)
	}
	return t
}

// FunctionAt returns the function whose address is pc. A nil table, as other languages have, finds none.
func (t *GoTable) FunctionAt(pc uint64) (function uint32, ok bool) {
	if t == nil {
		return 0, false
	}
	body := pc>>pcShift - firstPC
	return t.imported + uint32(body), pc%(1<<pcShift) == 0 && body < uint64(len(t.records))
}

// A Frame is how a Go function lays out its part of the stack.
type Frame struct {
	// Size is the bytes of arguments and results together, and Args those of
	// the arguments, or of the first ten if there are more.
	Size, Args int64
	// Pointers marks which words of the arguments are pointers that the function
	// uses. Results are never marked, but the list runs up to the last pointer among
	// them. It is nil for a function in assembly.
	Pointers []bool
	// Objects are the variables that hold pointers and have their address taken.
	Objects []StackObject
}

// IsPointer reports whether Pointers marks a word.
func (f Frame) IsPointer(word int) bool {
	return 0 <= word && word < len(f.Pointers) && f.Pointers[word]
}

// A StackObject is a variable in a frame. A negative Offset counts from the return address,
// and any other from the first argument.
type StackObject struct{ Offset, Size int64 }

// FrameOf reads runtime._func and its funcdata.
func (t *GoTable) FrameOf(function uint32) Frame {
	const argsField, pointerMaps, stackObjects, argInfo, most = 8, 0, 2, 5, 4096
	memory, record := t.memory, t.records[function-t.imported]
	frame := Frame{Size: min(most, max(0, int64(int32(memory.Uint(record+argsField, 4)))))}
	if at, ok := t.funcData(record, pointerMaps); ok {
		frame.Pointers = make([]bool, min(most, memory.Uint(at+4, 4)))
		for i := range frame.Pointers {
			frame.Pointers[i] = memory.Uint(at+8+uint64(i/8), 1)>>(i%8)&1 != 0
		}
	}
	if at, ok := t.funcData(record, stackObjects); ok {
		for i := range min(most, memory.Uint(at, Word)) {
			object := at + Word + 16*i
			frame.Objects = append(frame.Objects, StackObject{int64(int32(memory.Uint(object, 4))), int64(memory.Uint(object+4, 4))})
		}
	}
	// The map leaves out an argument that is used only through its address.
	for i := range frame.Pointers {
		holds := func(o StackObject) bool {
			return 0 <= o.Offset && o.Offset <= int64(i)*Word && int64(i)*Word < o.Offset+o.Size
		}
		frame.Pointers[i] = frame.Pointers[i] || slices.ContainsFunc(frame.Objects, holds)
	}
	if at, ok := t.funcData(record, argInfo); ok {
		frame.Args = min(frame.Size, endOfArgs(memory.Bytes(at, most)))
	}
	return frame
}

// endOfArgs reads the offsets and sizes from which a stack trace prints arguments.
func endOfArgs(info []byte) (end int64) {
	const firstMark, last = 0xf0, 0xff
	for i := 0; i+1 < len(info) && info[i] != last; i++ {
		if info[i] < firstMark {
			end = max(end, int64(info[i])+int64(info[i+1]))
			i++
		}
	}
	return end
}

// funcData returns the address of one of the tables that the compiler attaches to a function.
func (t *GoTable) funcData(record, kind uint64) (address uint64, ok bool) {
	const pcDataCount, funcDataCount, tables, none = 28, 43, 44, 1<<32 - 1
	offset := t.memory.Uint(record+tables+4*(t.memory.Uint(record+pcDataCount, 4)+kind), 4)
	return t.gofunc + offset, kind < t.memory.Uint(record+funcDataCount, 1) && offset != none
}
