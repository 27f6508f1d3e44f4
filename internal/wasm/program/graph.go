package program

import (
	"iter"
	"slices"
	"strings"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// readTables finds the functions that an indirect call can reach. Most linkers put only
// those in the table. Go's puts every function there, so for Go we look for the functions
// whose address is in the code or the data.
func (p *Program) readTables() {
	p.Slots, p.taken = map[uint32]uint32{}, make([]bool, p.Functions)
	for _, elements := range p.Elements {
		for i, f := range elements.Functions {
			p.taken[f.Index] = p.Go == nil
			if elements.Fixed {
				p.Slots[elements.Offset+uint32(i)] = f.Index
			}
		}
	}
	for _, f := range p.Sections[wabin.SectionIDGlobal].FunctionRefs {
		p.taken[f.Index] = true
	}
	for _, f := range p.Code {
		for _, edge := range f.Edges {
			if edge.Kind == Address {
				p.taken[edge.To] = true
			}
		}
	}
	if p.Go == nil {
		return
	}
	for _, value := range p.Words() {
		if f, ok := p.Go.FunctionAt(value); ok {
			p.taken[f] = true
		}
	}
	for f, name := range p.Names {
		// Reflection can call any method that the linker kept, and does so through the wrapper that takes a pointer.
		p.taken[f] = p.taken[f] || strings.Contains(name, ".(*")
	}
}

// Callees returns the functions that an indirect call may reach, by the text of its type.
func (p *Program) Callees() map[string][]uint32 {
	byType := map[string][]uint32{}
	for f, taken := range p.taken {
		if taken {
			text := p.SignatureOf(uint32(f)).Text
			byType[text] = append(byType[text], uint32(f))
		}
	}
	return byType
}

// A Reach holds each function to which calls may lead from an entry point: an export
// or the start function. It maps each to its caller on such a path, and an entry point to itself.
type Reach map[uint32]Step

// Has reports whether a function is reached.
func (r Reach) Has(function uint32) bool {
	_, has := r[function]
	return has
}

func (r Reach) pathTo(function uint32) (path []Step) {
	for ; ; function = r[function].Function {
		path = append(path, Step{function, r[function].Kind})
		if r[function].Function == function {
			slices.Reverse(path)
			return path
		}
	}
}

// Reach searches breadth first from the entry points. It follows an indirect call
// only when no direct one is left, so that a path has as few as it can.
func (p *Program) Reach() Reach {
	reached, callees := Reach{}, p.Callees()
	var pending []uint32
	reach := func(f uint32, from Step) {
		if !reached.Has(f) {
			reached[f], pending = from, append(pending, f)
		}
	}
	for _, f := range p.entryPoints() {
		reach(f, Step{Function: f})
	}
	for direct, indirect := 0, 0; indirect < len(pending); indirect++ {
		for ; direct < len(pending); direct++ {
			for _, edge := range p.Code[pending[direct]].Edges {
				if edge.Kind != Indirect {
					reach(edge.To, Step{pending[direct], edge.Kind})
				}
			}
		}
		for _, edge := range p.Code[pending[indirect]].Edges {
			if edge.Kind == Indirect {
				for _, callee := range callees[p.Signatures[edge.To].Text] {
					reach(callee, Step{pending[indirect], Indirect})
				}
				delete(callees, p.Signatures[edge.To].Text) // they are all reached now
			}
		}
	}
	return reached
}

// entryPoints returns the functions that the host can call. If the module imports or
// exports a table, they include every function that an indirect call can reach.
func (p *Program) entryPoints() (functions []uint32) {
	for _, id := range []wabin.SectionID{wabin.SectionIDExport, wabin.SectionIDStart} {
		for _, entry := range p.Sections[id].FunctionRefs {
			functions = append(functions, entry.Index)
		}
	}
	sharesTable := slices.ContainsFunc(p.Exports, func(e wasm.Export) bool { return e.Kind == wabin.ExternTypeTable }) ||
		slices.ContainsFunc(p.Imports, func(i wasm.Import) bool { return i.Kind == wabin.ExternTypeTable })
	for f, taken := range p.taken {
		if taken && sharesTable {
			functions = append(functions, uint32(f))
		}
	}
	return functions
}

// OwnFunctions yields the functions of the tool's own code.
func (p *Program) OwnFunctions() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for f, own := range p.Own {
			if own && !yield(uint32(f)) {
				return
			}
		}
	}
}

// Main returns the function with which the tool's own code starts.
func (p *Program) Main() (function uint32, ok bool) {
	for f := range p.OwnFunctions() {
		name := p.Names[f]
		isRustMain := strings.HasSuffix(name, "::main") && strings.Count(name, "::") == 1
		// C's __original_main is the last choice, since it may only fetch the arguments for the real main.
		if isRustMain || name == "main.main" || name == "main" || name == "__main_argc_argv" || name == "__original_main" && !ok {
			function, ok = f, true
		}
	}
	return function, ok
}
