package wasi

import (
	"fmt"
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

const (
	hostModule = "wasi_snapshot_preview1"
	entryPoint = "_start"
)

// link checks that the module is a WASI command, and returns the host functions that it needs.
func link(m *wasm.Module) (map[string]hostFunction, error) {
	decoded, err := m.Decode(wabin.SectionIDType, wabin.SectionIDImport, wabin.SectionIDExport)
	if err != nil {
		return nil, err
	}
	needed := map[string]hostFunction{}
	var foreign []*wabin.Import
	for _, imp := range decoded.ImportSection {
		function, known := hostFunctions[imp.Name]
		if !known || imp.Module != hostModule || imp.Type != wabin.ExternTypeFunc {
			foreign = append(foreign, imp)
			continue
		}
		if !decoded.TypeSection[imp.DescFunc].EqualsSignature(function.params(), function.results()) {
			return nil, wasm.Unsupported(fmt.Sprintf("the module imports %s with a signature that is not WASI's", imp.Name),
				"build it against WASI preview 1")
		}
		needed[imp.Name] = function
	}
	if len(foreign) > 0 {
		return nil, foreignImports(foreign)
	}
	if !slices.ContainsFunc(decoded.ExportSection, func(e *wabin.Export) bool {
		return e.Name == entryPoint && e.Type == wabin.ExternTypeFunc
	}) {
		return nil, wasm.Unsupported("the module exports no _start function, so it is a library and not a command",
			"build it as a WASI command, or look at it with sandboxscan inspect")
	}
	return needed, nil
}

func foreignImports(imports []*wabin.Import) error {
	first := imports[0]
	what := fmt.Sprintf("%.80q", first.Module+"."+first.Name)
	if len(imports) > 1 {
		what += fmt.Sprintf(" and %d more", len(imports)-1)
	}
	nextStep := "build it for plain wasip1, or list its imports with sandboxscan inspect"
	if first.Module == "gojs" {
		nextStep = "build it with GOOS=wasip1 instead of GOOS=js"
	}
	return wasm.Unsupported("the module imports "+what+", which the sandbox does not provide", nextStep)
}
