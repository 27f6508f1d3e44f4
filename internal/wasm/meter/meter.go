package meter

import (
	"encoding/binary"
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// What a metered module imports.
const (
	HostModule = "sandboxscan"
	// Refuel, of type () -> (), must fill the tank or end the run.
	Refuel = "refuel"
	// GrowTable, of type (added, size, max i32) -> (added i32), is called
	// before a table grows, and may end the run.
	GrowTable = "grow_table"
	// LookUp, of type (address, inGo i32) -> (), is called when the tool's library looks
	// up an environment variable. In C the address is the name's, and in Go the stack pointer.
	LookUp = "look_up"
	// Interpret, of type (function i32, [InterpretedParams] of i64) -> (i64), stands in for a function
	// that [Module.Only] left out. It must run that in an instance of Binary, or trap.
	Interpret = "interpret"

	addedImports = 4
)

// BytesPerUnit is how many bytes one unit of fuel copies or fills.
const BytesPerUnit = 1 << bytesPerUnitShift

const bytesPerUnitShift = 3

// A Module is a metered module.
type Module struct {
	// Binary is for the interpreter. Unlike [Module.Whole], it records which functions are entered.
	Binary []byte
	// Tank names the exported i64 global. It starts at zero.
	Tank string
	// Start names the export that replaces the start section, if there was
	// one, so that no code runs before the host holds the tank.
	Start string
	// ReadProbes names an export of type (first i32) -> (set i64), for Coverage to call.
	ReadProbes string
	// Names are those of the functions of the module as given.
	Names []string
	// Shared is nil unless two instances of the module can take turns in one run.
	Shared *SharedState

	// The fields below are for this package. They are exported so that gob stores them.

	ImportedFunctions uint32
	// ExportSection is a part of Binary. FewerExports takes its place where no function is called by its index.
	ExportSection wasm.Span
	FewerExports  []byte
	// CodeSection is a part of Binary. Its payload begins at CodeStart, from which Bodies are counted.
	CodeSection wasm.Span
	CodeStart   int
	Bodies      []body
	// Probes are the stretches of code that have a probe, by their offsets in the module as given.
	Probes      []wasm.Span
	ProbedBytes int
}

// OriginalIndex maps the index of a function of Binary to that in the module as given.
func (m *Module) OriginalIndex(index uint32) uint32 {
	if index >= m.ImportedFunctions+addedImports {
		return index - addedImports
	}
	return index
}

// Rewrite meters a module. It drops custom sections, whose counts are unchecked.
func Rewrite(m *wasm.Module, probing Probing) (*Module, error) {
	memory := m.InitialMemory()
	names, data := symbols.Read(m, memory), mergedData(m, memory)
	r := newRewriter(m, names)
	code, err := r.codeSection(probing)
	if err != nil {
		return nil, err
	}
	metered := &Module{
		Tank: unusedName(m, "tank"), ReadProbes: unusedName(m, "read_probes"), Names: names.Names,
		ImportedFunctions: m.ImportedFunctions, Probes: r.probes, Bodies: r.bodies, Shared: r.sharedState(),
	}
	for _, stretch := range r.probes {
		metered.ProbedBytes += stretch.End - stretch.Start
	}
	added := r.addedEntries(metered)
	if start, ok := m.Sections[wabin.SectionIDStart]; ok {
		metered.Start = unusedName(m, "start")
		entry := exportEntry(metered.Start, wabin.ExternTypeFunc, r.newIndex(start.FunctionRefs[0].Index))
		added[wabin.SectionIDExport] = append(added[wabin.SectionIDExport], entry)
	}

	file := append(make([]byte, 0, len(m.File)+len(code)), wasm.Header...)
	for _, id := range wasm.SectionOrder {
		switch section, present := m.Sections[id]; {
		case id == wabin.SectionIDExport:
			start, exports := len(file), appendEntries(r.renumbered(section), append(added[id], metered.Shared.globalExports()...))
			file = wasm.AppendSection(file, id, appendEntries(exports, metered.functionExports()))
			metered.ExportSection, metered.FewerExports = wasm.Span{Start: start, End: len(file)}, wasm.AppendSection(nil, id, exports)
		case added[id] != nil:
			file = wasm.AppendSection(file, id, appendEntries(r.renumbered(section), added[id]))
		case id == wabin.SectionIDCode:
			start := len(file)
			file = wasm.AppendSection(file, id, code)
			metered.CodeSection, metered.CodeStart = wasm.Span{Start: start, End: len(file)}, len(file)-len(code)
		case !present || id == wabin.SectionIDStart:
		case id == wabin.SectionIDData && data != nil:
			file = wasm.AppendSection(file, id, data)
		default:
			file = wasm.AppendSection(file, id, r.renumbered(section))
		}
	}
	metered.Binary = file
	return metered, nil
}

// addedEntries returns what we append to each section, encoded.
func (r *rewriter) addedEntries(metered *Module) map[wabin.SectionID][][]byte {
	const i32, i64, funcType, constant, mutable = wabin.ValueTypeI32, wabin.ValueTypeI64, 0x60, 0, 1
	m := r.module
	reader := m.Functions + addedImports
	exports := [][]byte{exportEntry(metered.Tank, wabin.ExternTypeGlobal, r.tank), exportEntry(metered.ReadProbes, wabin.ExternTypeFunc, reader)}
	return map[wabin.SectionID][][]byte{
		wabin.SectionIDType: {
			{funcType, 0, 0}, {funcType, 3, i32, i32, i32, 1, i32}, {funcType, 2, i32, i32, 0}, {funcType, 1, i32, 1, i64},
			slices.Concat([]byte{funcType, 1 + InterpretedParams, i32}, slices.Repeat([]byte{i64}, InterpretedParams), []byte{1, i64}),
		},
		wabin.SectionIDImport: {
			importEntry(Refuel, m.Types), importEntry(GrowTable, m.Types+1), importEntry(LookUp, m.Types+2), importEntry(Interpret, m.Types+4),
		},
		wabin.SectionIDFunction: {appendIndex(nil, m.Types+3)},
		wabin.SectionIDTable:    {r.probeTableEntry()},
		wabin.SectionIDGlobal: {
			{i64, mutable, wabin.OpcodeI64Const, 0, wabin.OpcodeEnd},                                                    // tank
			{i32, mutable, wabin.OpcodeI32Const, 0, wabin.OpcodeEnd},                                                    // scratch
			append(appendIndex([]byte{wabin.ValueTypeFuncref, constant, wabin.OpcodeRefFunc}, reader), wabin.OpcodeEnd), // probeValue
		},
		wabin.SectionIDExport: exports,
	}
}

// renumbered returns a section's payload with each function's new index in place of the old.
func (r *rewriter) renumbered(section wasm.Section) []byte {
	var payload []byte
	next := section.Start
	for _, ref := range section.FunctionRefs {
		payload = append(payload, r.module.File[next:ref.Start]...)
		payload = appendIndex(payload, r.newIndex(ref.Index))
		next = ref.End
	}
	return append(payload, r.module.File[next:section.End]...)
}

// appendEntries adds entries to a list, which is empty if its section is missing.
func appendEntries(list []byte, entries [][]byte) []byte {
	count, size := binary.Uvarint(list)
	out := binary.AppendUvarint(nil, count+uint64(len(entries)))
	return slices.Concat(out, list[size:], slices.Concat(entries...))
}

func unusedName(m *wasm.Module, base string) string {
	name := HostModule + "." + base
	for slices.ContainsFunc(m.Exports, func(e wasm.Export) bool { return e.Name == name }) {
		name += "_"
	}
	return name
}

func importEntry(name string, typeIndex uint32) []byte {
	entry := appendName(appendName(nil, HostModule), name)
	return appendIndex(append(entry, wabin.ExternTypeFunc), typeIndex)
}

func exportEntry(name string, kind wabin.ExternType, index uint32) []byte {
	return appendIndex(append(appendName(nil, name), kind), index)
}

func appendName(out []byte, name string) []byte {
	return append(appendIndex(out, uint32(len(name))), name...)
}

func appendIndex(out []byte, index uint32) []byte { return binary.AppendUvarint(out, uint64(index)) }
