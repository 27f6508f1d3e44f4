package meter

import (
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A body is a function's place in the metered code. Between its parts is the probe of its entry.
type body struct{ Locals, Code wasm.Span }

func (b body) size() int { return b.Locals.End - b.Locals.Start + b.Code.End - b.Code.Start }

// Functions is a set of those that a module defines, a bit for each.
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

// Entered reads which functions a run entered, as Coverage does.
func (m *Module) Entered(read func(first int) uint64) (entered Functions) {
	for first := 0; first < len(m.bodies); first += probesPerRead {
		entered = append(entered, read(first))
	}
	return entered
}

// SizeOf returns the bytes of code in some functions.
func (m *Module) SizeOf(functions Functions) (size int) {
	for i, body := range m.bodies {
		if functions.has(i) {
			size += body.size()
		}
	}
	return size
}

// Whole returns the module for the compiler.
func (m *Module) Whole() []byte { return m.keeping(func(int) bool { return true }) }

// Only is like Whole, but every other function traps. A run of it that does
// not trap is the same as one of the whole, and it compiles much sooner.
func (m *Module) Only(functions Functions) []byte { return m.keeping(functions.has) }

func (m *Module) keeping(isKept func(body int) bool) []byte {
	trap := []byte{3, 0, wabin.OpcodeUnreachable, wabin.OpcodeEnd}
	code := appendIndex(nil, uint32(len(m.bodies))+1)
	rest := len(code)
	for i, body := range m.bodies {
		if rest = body.Code.End; isKept(i) {
			code = append(appendIndex(code, uint32(body.size())), m.code[body.Locals.Start:body.Locals.End]...)
			code = append(code, m.code[body.Code.Start:body.Code.End]...)
		} else {
			code = append(code, trap...)
		}
	}
	code = append(code, m.code[rest:]...) // our own function
	return slices.Concat(m.Binary[:m.codeSection.Start], wasm.AppendSection(nil, wabin.SectionIDCode, code), m.Binary[m.codeSection.End:])
}
