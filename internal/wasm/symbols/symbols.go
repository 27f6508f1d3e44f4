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

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A Language is what a module was compiled from.
type Language string

// The languages. C stands for any language but Rust that is built on wasi-libc.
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
	// Own marks the tool's code and that of its dependencies.
	Own []bool
	// Named says that the functions' names showed which are the tool's own. If not, Own marks all code.
	Named bool
	// PointerSize is the size in bytes of a pointer in the module's data.
	PointerSize int
	// Go is set for a module of that language.
	Go *GoTable
}

// Read finds what names there are. It never fails, since they do not affect what runs.
func Read(m *wasm.Module, memory *wasm.InitialMemory) *Table {
	t := &Table{Language: Unknown, PointerSize: 4, Names: m.FunctionNames(), Own: make([]bool, m.Functions)}
	names, own := t.Names[m.ImportedFunctions:], t.Own[m.ImportedFunctions:]
	t.Go = readGo(m, memory, names)
	switch {
	case t.Go != nil:
		t.Language, t.PointerSize = Go, Word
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

// goPackage returns the part of a name up to and including the dot after its package, or "".
func goPackage(function string) string {
	function, _, _ = strings.Cut(function, "[")
	folder := strings.LastIndexByte(function, '/') + 1
	return function[:folder+strings.IndexByte(function[folder:], '.')+1]
}

// markOwnC goes by the linker's order: first start-up code, then the tool's own
// functions, and then the C library.
func markOwnC(names []string, own []bool) {
	for i := range names {
		names[i] = demangled(names[i])
	}
	isOwn := func(name string) bool { return !rules.IsRuntimeFunction(string(C), name) }
	for i := slices.IndexFunc(names, isOwn); 0 <= i && i < len(names) && isOwn(names[i]); i++ {
		own[i] = true
	}
}

func (t *Table) nameTheRest(m *wasm.Module) {
	for i, imp := range m.FunctionImports {
		t.Names[i] = imp.Module + "." + imp.Name
	}
	for i, name := range t.Names {
		if name == "" {
			t.Names[i] = fmt.Sprintf("func[%d]", i)
		}
	}
}

var rustHash = regexp.MustCompile(`(::h[0-9a-f]{16})?( \(\.llvm\.\d+\)|\.llvm\.\d+)?$`)

func demangled(name string) string {
	const longest, longestResult = 1024, 10 // MaxLength takes an exponent of two, so 10 means 1024 too
	if len(name) <= longest {
		name, _, _ = strings.Cut(name, ".llvm.")
		name = demangle.Filter(name, demangle.NoParams, demangle.MaxLength(longestResult))
	}
	return rustHash.ReplaceAllString(name, "")
}
