package wasm

import (
	"fmt"
	"math"

	wabin "github.com/tetratelabs/wabin/wasm"
)

// Most of these are the limits that browsers apply, so compilers stay below them.
const (
	maxEntries   = 1_000_000 // of types, functions, globals or segments
	maxLinks     = 100_000   // imports or exports
	maxTables    = 100
	maxElements  = 10_000_000
	maxSignature = 1000 // parameters or results
	maxLocals    = 50_000
	maxPages     = 1 << 16
)

// A walker steps through one section and notes in the module what it declares.
type walker struct {
	*reader
	refs []FunctionRef
}

func walkSection(id wabin.SectionID, r *reader) Section {
	span := Span{r.pos, len(r.data)}
	w, m := &walker{reader: r}, r.module
	switch id {
	case wabin.SectionIDType:
		m.Types = w.each("types", maxEntries, w.functionType)
	case wabin.SectionIDImport:
		w.each("imports", maxLinks, w.importEntry)
	case wabin.SectionIDFunction:
		m.Functions += w.each("functions", maxEntries, func() {
			m.functionTypes = append(m.functionTypes, w.index("type", m.Types))
		})
	case wabin.SectionIDTable:
		w.each("tables", maxTables, w.table)
	case wabin.SectionIDMemory:
		w.each("memories", maxEntries, w.memory)
	case wabin.SectionIDGlobal:
		w.each("globals", maxEntries, func() {
			w.globalType()
			w.constant()
			m.Globals++
		})
	case wabin.SectionIDExport:
		w.each("exports", maxLinks, w.export)
	case wabin.SectionIDStart:
		w.functionRef()
	case wabin.SectionIDElement:
		w.each("element segments", maxEntries, w.elementSegment)
	case wabin.SectionIDDataCount:
		if w.u32() > maxEntries {
			w.tooMany("data segments", maxEntries)
		}
	case wabin.SectionIDCode:
		w.bodies()
	case wabin.SectionIDData:
		w.each("data segments", maxEntries, w.dataSegment)
	}
	if w.remaining() > 0 {
		w.malformed(fmt.Sprintf("the %s section is longer than its contents", wabin.SectionIDName(id)))
	}
	return Section{Span: span, FunctionRefs: w.refs}
}

func (w *walker) functionType() {
	switch w.byte() {
	case 0x60:
		start := w.pos
		params, results := w.each("parameters", maxSignature, w.valueType), w.each("results", maxSignature, w.valueType)
		w.module.Signatures = append(w.module.Signatures, Signature{int(params), int(results), string(w.data[start:w.pos])})
	case 0x4e, 0x4f, 0x50, 0x5e, 0x5f: // rec, sub final, sub, array, struct
		w.fail(errGC)
	default:
		w.malformed("unknown kind of type")
	}
}

func (w *walker) importEntry() {
	entry := Import{w.name(), w.name(), w.externKind()}
	w.module.Imports = append(w.module.Imports, entry)
	switch entry.Kind {
	case wabin.ExternTypeFunc:
		w.module.functionTypes = append(w.module.functionTypes, w.index("type", w.module.Types))
		w.module.FunctionImports = append(w.module.FunctionImports, entry)
		w.module.ImportedFunctions++
		w.module.Functions++
	case wabin.ExternTypeTable:
		w.table()
	case wabin.ExternTypeMemory:
		w.memory()
	case wabin.ExternTypeGlobal:
		w.globalType()
		w.module.Globals++
	}
}

func (w *walker) export() {
	entry := Export{Name: w.name(), Kind: w.externKind()}
	switch entry.Kind {
	case wabin.ExternTypeFunc:
		w.functionRef()
	case wabin.ExternTypeTable:
		w.tableIndex()
	case wabin.ExternTypeMemory:
		w.index("memory", uint32(len(w.module.Memories)))
	case wabin.ExternTypeGlobal:
		w.index("global", w.module.Globals)
	}
	w.module.Exports = append(w.module.Exports, entry)
}

func (w *walker) externKind() wabin.ExternType {
	const tag = 4
	kind := w.byte()
	if kind == tag {
		w.fail(errExceptions)
	} else if kind > tag {
		w.malformed("unknown kind of import or export")
	}
	return kind
}

func (w *walker) functionRef() {
	start := w.pos
	index := w.index("function", w.module.Functions)
	w.refs = append(w.refs, FunctionRef{Span{start, w.pos}, index})
}

func (w *walker) table() {
	const withInitialValue = 0x40
	if w.remaining() > 0 && w.data[w.pos] == withInitialValue {
		w.fail(errGC)
	}
	w.referenceType()
	w.module.Tables = append(w.module.Tables, w.size())
}

func (w *walker) memory() {
	size := w.size()
	if size.Min > maxPages {
		w.malformed("the memory is larger than 4 GiB")
	}
	if len(w.module.Memories) > 0 {
		w.fail(errMultiMemory)
	}
	w.module.Memories = append(w.module.Memories, size)
}

func (w *walker) size() Size {
	const hasMax, shared, is64, hasPageSize = 1, 2, 4, 8
	flags := w.byte()
	switch {
	case flags > hasMax|shared|is64|hasPageSize:
		w.malformed("unknown kind of limits")
	case flags&is64 != 0:
		w.fail(errMemory64)
	case flags&shared != 0:
		w.fail(errThreads)
	case flags&hasPageSize != 0:
		w.fail(errPageSize)
	}
	size := Size{Min: w.u32(), Max: math.MaxUint32}
	if flags&hasMax != 0 {
		size.Max = w.u32()
	}
	return size
}

func (w *walker) globalType() {
	w.valueType()
	w.module.GlobalTypes = append(w.module.GlobalTypes, w.data[w.pos-1])
	if w.byte() > 1 {
		w.malformed("a global is neither constant nor mutable")
	}
}

func (w *walker) bodies() {
	m := w.module
	// A few bytes can declare thousands of locals, and the engines store each one.
	allowed := uint32(maxEntries + len(m.File))
	var total uint32
	w.each("function bodies", maxEntries, func() {
		function := m.ImportedFunctions + uint32(len(m.Bodies))
		if function == m.Functions {
			w.malformed("there is code for a function that is not declared")
			return
		}
		body := w.body(uint32(m.SignatureOf(function).Params))
		total += body.Locals
		if total > allowed {
			w.tooMany("locals in all", allowed)
		}
		m.Bodies, m.MostLocals = append(m.Bodies, body), max(m.MostLocals, body.Locals)
	})
}

func (w *walker) body(params uint32) Body {
	r := w.sized()
	start, locals := r.pos, uint64(params)
	r.each("groups of locals", maxLocals, func() {
		locals += uint64(r.u32())
		r.valueType()
	})
	if locals > maxLocals {
		r.tooMany("locals in one function", maxLocals)
	}
	if r.err != nil {
		w.fail(r.err)
		return Body{}
	}
	return Body{Declarations: Span{start, r.pos}, Code: Span{r.pos, len(r.data)}, Locals: uint32(locals)}
}
