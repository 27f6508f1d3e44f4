package meter

import (
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A body is a function's place in the metered code. The probe of its entry lies between
// the two parts, so it can be left out.
type body struct{ Locals, Code wasm.Span }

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

// Whole returns the module for the compiler, which has no probes at the entries of functions.
func (m *Module) Whole() []byte { return m.keeping(func(int) bool { return true }) }

// Only is like Whole, but every other function traps. A run of it that does
// not trap is the same as one of the whole, and it compiles much sooner.
func (m *Module) Only(functions Functions) []byte { return m.keeping(functions.has) }

// keeping returns the module with a trap in place of each function that is not kept.
func (m *Module) keeping(isKept func(body int) bool) []byte {
	trap := []byte{3, 0, wabin.OpcodeUnreachable, wabin.OpcodeEnd} // 3 bytes long, with no locals
	all, code := m.Binary[m.CodeStart:m.CodeSection.End], appendIndex(nil, uint32(len(m.Bodies))+1)
	rest := len(code)
	for i, body := range m.Bodies {
		rest = body.Code.End
		if isKept(i) {
			code = append(appendIndex(code, uint32(body.size())), all[body.Locals.Start:body.Locals.End]...)
			code = append(code, all[body.Code.Start:body.Code.End]...)
		} else {
			code = append(code, trap...)
		}
	}
	code = append(code, all[rest:]...) // our own function, which reads the probes
	return slices.Concat(m.Binary[:m.CodeSection.Start], wasm.AppendSection(nil, wabin.SectionIDCode, code), m.Binary[m.CodeSection.End:])
}
