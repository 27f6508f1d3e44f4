package meter

import (
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A body is a function's place in the metered code. The probe of its entry lies between
// the two parts, so it can be left out.
type body struct {
	Locals, Code wasm.Span
	Entries      entries
}

func (b body) size() int { return b.Locals.End - b.Locals.Start + b.Code.End - b.Code.Start }

// Functions is a set of the functions that a module defines, with a bit for each.
type Functions []uint64

func (f Functions) has(body int) bool {
	return body/probesPerRead < len(f) && f[body/probesPerRead]>>(body%probesPerRead)&1 != 0
}

// With returns the union of two sets.
func (f Functions) With(other Functions) Functions {
	union := make(Functions, max(len(f), len(other)))
	copy(union, f)
	for i, set := range other {
		union[i] |= set
	}
	return union
}

// Entered returns the functions that a run entered, given a way to call ReadProbes.
func (m *Module) Entered(read func(first int) uint64) (entered Functions) {
	for first := 0; first < len(m.Bodies); first += probesPerRead {
		entered = append(entered, read(first))
	}
	return entered
}

// SizeOf returns the bytes of code in some functions.
func (m *Module) SizeOf(functions Functions) (size int) {
	for i, body := range m.Bodies {
		if functions.has(i) {
			size += body.size()
		}
	}
	return size
}

// Whole returns the module for the compiler. It has no probes at the entries of functions, and fewer checks of bounds.
func (m *Module) Whole() []byte {
	parsed, err := wasm.Parse(m.Binary)
	if err != nil { // the meter has taken it past a limit
		return m.Binary
	}
	t := newTrimmer(parsed, nil)
	return m.withBodies(func(out []byte, i int) []byte { return t.appendBody(out, i, m.codeOf(i), m.Bodies[i].Entries) })
}

// Only is like Whole, but every other function calls [Interpret] or traps, and so compiles much sooner.
// It also traps where it would take an unlikely path. A run of it that does not trap is the same as one of the whole.
func (m *Module) Only(functions Functions) []byte {
	// A function that so many places call, and none has, is most likely for a panic.
	const manyCalls = 32
	parsed, err := wasm.Parse(m.Binary)
	if err != nil {
		return m.Whole()
	}
	first, calls := parsed.ImportedFunctions, m.countCalls(parsed, functions)
	t := newTrimmer(parsed, func(function uint32) bool {
		return function >= first && !functions.has(int(function-first)) && (m.Shared == nil || calls[function] >= manyCalls)
	})
	return m.withBodies(func(out []byte, i int) []byte {
		if !functions.has(i) {
			return m.appendStandIn(out, m.indexOf(i), parsed.SignatureOf(m.indexOf(i)))
		}
		return t.appendBody(out, i, m.codeOf(i), m.Bodies[i].Entries)
	})
}

// countCalls returns, by function, how many places in some functions call it.
func (m *Module) countCalls(parsed *wasm.Module, functions Functions) []int {
	calls := make([]int, parsed.Functions)
	for i := range m.Bodies {
		if !functions.has(i) {
			continue
		}
		for in := parsed.Scan(wasm.Body{Code: m.codeOf(i)}); in.Next(); {
			if in.Op == wasm.OpCall {
				calls[in.Index]++
			}
		}
	}
	return calls
}

// codeOf returns the place in Binary of a body's code.
func (m *Module) codeOf(body int) wasm.Span {
	return wasm.Span{Start: m.CodeStart + m.Bodies[body].Code.Start, End: m.CodeStart + m.Bodies[body].Code.End}
}

// withBodies returns the module with the bodies that a function appends.
func (m *Module) withBodies(appendBody func(out []byte, i int) []byte) []byte {
	code := appendIndex(nil, uint32(len(m.Bodies))+1)
	rest, body := len(code), []byte(nil)
	for i := range m.Bodies {
		rest, body = m.Bodies[i].Code.End, appendBody(body[:0], i)
		code = append(appendIndex(code, uint32(len(body))), body...)
	}
	code = append(code, m.Binary[m.CodeStart+rest:m.CodeSection.End]...) // our own function, which reads the probes
	header := appendIndex([]byte{wabin.SectionIDCode}, uint32(len(code)))
	return slices.Concat(m.Binary[:m.ExportSection.Start], m.FewerExports, m.Binary[m.ExportSection.End:m.CodeSection.Start], header, code, m.Binary[m.CodeSection.End:])
}
