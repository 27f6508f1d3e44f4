package meter

import (
	"bytes"
	"encoding/gob"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// stored is all of a Module but its Binary, which follows it.
type stored struct {
	Tank, Start, ReadProbes string
	Names                   []string
	ImportedFunctions       uint32
	CodeSection             wasm.Span
	Bodies                  []body
	Probes                  []wasm.Span
	CodeSize, ProbedBytes   int
}

// Encode returns bytes for [Decode], in this very build.
func (m *Module) Encode() []byte {
	var out bytes.Buffer
	// It fails only for a type that it cannot encode.
	_ = gob.NewEncoder(&out).Encode(stored{m.Tank, m.Start, m.ReadProbes, m.Names, m.importedFunctions, m.codeSection, m.bodies, m.probes, len(m.code), m.probedBytes})
	return append(out.Bytes(), m.Binary...)
}

// Decode returns nil for nil. It trusts what it is given.
func Decode(encoded []byte) *Module {
	var s stored
	rest := bytes.NewBuffer(encoded)
	if gob.NewDecoder(rest).Decode(&s) != nil {
		return nil
	}
	binary := rest.Bytes()
	return &Module{
		Binary: binary, Tank: s.Tank, Start: s.Start, ReadProbes: s.ReadProbes, Names: s.Names, importedFunctions: s.ImportedFunctions,
		codeSection: s.CodeSection, code: binary[s.CodeSection.End-s.CodeSize : s.CodeSection.End], bodies: s.Bodies, probes: s.Probes, probedBytes: s.ProbedBytes,
	}
}
