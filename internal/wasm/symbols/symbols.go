// Package symbols names a module's functions, and tells the tool's own from
// those of its language's runtime and standard library.
//
// It believes what the module says of itself, so code can pass for library
// code by taking such a name.
package symbols

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A Language is what a module was compiled from.
type Language string

// The languages. C stands for anything built on wasi-libc, and not Rust.
const (
	Go      Language = "go"
	Rust    Language = "rust"
	C       Language = "c"
	Unknown Language = "unknown"
)

// A Table describes each function, imports included.
type Table struct {
	Language Language
	// Names are "func[N]" where the module gives none.
	Names []string
	// Own marks the tool's code and that of its dependencies. Unless Named
	// says that they could be told apart, it marks the runtime's too.
	Own   []bool
	Named bool
	// Go is set for a module of that language.
	Go *GoTable
}

// Read finds what names there are. It never fails, since they do not affect what runs.
func Read(m *wasm.Module, memory *wasm.InitialMemory) *Table {
	t := &Table{Language: Unknown, Names: m.FunctionNames(), Own: make([]bool, m.Functions)}
	names, own := t.Names[m.ImportedFunctions:], t.Own[m.ImportedFunctions:]
	switch t.Go = readGo(m, memory, names); {
	case t.Go != nil:
		t.Language = Go
		for i, name := range names {
			// Neighbours are mostly of one package, and a rule is slow to match.
			if pkg := goPackage(name); i > 0 && pkg != "" && pkg == goPackage(names[i-1]) {
				own[i] = own[i-1]
			} else {
				own[i] = !rules.IsRuntimeFunction(string(Go), name)
			}
		}
	case bytes.Contains(m.File, []byte("library/core/src/")) || slices.Contains(names, "rust_begin_unwind"):
		t.Language = Rust
		for i := range names {
			names[i] = demangled(names[i])
			own[i] = names[i] != "" && !rules.IsRuntimeFunction(string(Rust), names[i])
		}
	case slices.Contains(names, "__original_main") || slices.Contains(names, "__main_void") || slices.Contains(names, "__wasm_call_dtors"):
		t.Language = C
		markOwnC(names, own)
	}
	t.Named = slices.Contains(own, true)
	for i := range own {
		own[i] = own[i] || !t.Named
	}
	t.nameTheRest(m)
	return t
}

func goPackage(function string) string {
	function, _, _ = strings.Cut(function, "[")
	folder := strings.LastIndexByte(function, '/') + 1
	return function[:folder+strings.IndexByte(function[folder:], '.')+1]
}

// markOwnC goes by the linker's order: the tool's objects come before the
// first function of the C library.
func markOwnC(names []string, own []bool) {
	started := false
	for i := range names {
		names[i] = demangled(names[i])
	}
	for i, name := range names {
		switch library := rules.IsRuntimeFunction(string(C), name); {
		case library && started:
			return
		case !library:
			own[i], started = true, true
		}
	}
}

func (t *Table) nameTheRest(m *wasm.Module) {
	function := 0
	for _, imp := range m.Imports {
		if imp.Kind == wabin.ExternTypeFunc {
			t.Names[function] = imp.Module + "." + imp.Name
			function++
		}
	}
	for i, name := range t.Names {
		if name == "" {
			t.Names[i] = fmt.Sprintf("func[%d]", i)
		}
	}
}

var rustHash = regexp.MustCompile(`(::h[0-9a-f]{16})?( \(\.llvm\.\d+\)|\.llvm\.\d+)?$`)

func demangled(name string) string {
	const longest, longestResult = 1024, 10 // the latter as a power of two
	if len(name) <= longest {
		name, _, _ = strings.Cut(name, ".llvm.")
		name = demangle.Filter(name, demangle.NoParams, demangle.MaxLength(longestResult))
	}
	return rustHash.ReplaceAllString(name, "")
}
