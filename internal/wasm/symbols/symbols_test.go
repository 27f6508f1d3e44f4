package symbols_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

func read(t *testing.T, file []byte) (*symbols.Table, *wasm.InitialMemory) {
	t.Helper()
	m, err := wasm.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	memory := m.InitialMemory()
	return symbols.Read(m, memory), memory
}

// withFunctions returns a module that imports fd_write, and has an empty function for each name.
func withFunctions(names ...string) []byte {
	m := wasmtest.Command(nil, wasmtest.Import{Name: "fd_write", Params: 4})
	m.FunctionSection, m.CodeSection = make([]wabin.Index, len(names)), slices.Repeat(m.CodeSection, len(names))
	m.NameSection = &wabin.NameSection{}
	for i, name := range names {
		m.NameSection.FunctionNames = append(m.NameSection.FunctionNames, &wabin.NameAssoc{Index: uint32(i + 1), Name: name})
	}
	return wasmtest.Encode(m)
}

func ownNames(table *symbols.Table) (names []string) {
	for f, own := range table.Own {
		if own {
			names = append(names, table.Names[f])
		}
	}
	return names
}

func TestNamesTellTheLanguageAndTheToolsOwnCode(t *testing.T) {
	for _, test := range []struct {
		language   symbols.Language
		given, own []string
	}{
		// The last is a library function that runtimes.txt does not list.
		{symbols.C, []string{"_start", "helper", "_Z4showPKc", "__original_main", "malloc", "wcrtomb"}, []string{"helper", "show", "__original_main"}},
		{
			symbols.Rust,
			[]string{"_ZN4tool4main17h0123456789abcdefE", "_ZN4core3fmt5write17h0123456789abcdefE", "rust_begin_unwind", "_ZN5serde3ser4emit17h0123456789abcdefE.llvm.42"},
			[]string{"tool::main", "serde::ser::emit"},
		},
		{symbols.Unknown, []string{"run", ""}, []string{"run", "func[2]"}},
	} {
		table, _ := read(t, withFunctions(test.given...))
		if table.Language != test.language || table.Named == (test.language == symbols.Unknown) || table.PointerSize != 4 {
			t.Errorf("%s: got %+v", test.language, table)
		}
		if got := ownNames(table); !slices.Equal(got, test.own) || table.Names[0] != "wasi_snapshot_preview1.fd_write" {
			t.Errorf("%s: the import is %s, and own code is %q, not %q", test.language, table.Names[0], got, test.own)
		}
	}
}

func strippedGo(t *testing.T) (*symbols.Table, *wasm.InitialMemory) {
	t.Helper()
	table, memory := read(t, wasmtest.Stripped(t, wasmtest.Build(t, "testdata/types.go")))
	if table.Language != symbols.Go || !table.Named || table.PointerSize != 8 {
		t.Fatalf("the language is %s, with pointers of %d bytes", table.Language, table.PointerSize)
	}
	return table, memory
}

func TestAStrippedGoModuleKeepsItsNames(t *testing.T) {
	table, _ := strippedGo(t)
	own := ownNames(table)
	if !slices.Contains(own, "main.cut") || !slices.Contains(table.Names, "runtime.mallocgc") {
		t.Errorf("own code is %q", own)
	}
	for _, name := range own {
		if !strings.HasPrefix(name, "main.") {
			t.Errorf("%s counts as own code", name)
		}
	}
}

func TestAGoFrameGivesTheSizesAndPointersOfArguments(t *testing.T) {
	table, _ := strippedGo(t)
	frame := table.Go.FrameOf(uint32(slices.Index(table.Names, "main.cut")))
	// Its words are n, the text and its length, and then the same for the results.
	if want := []bool{false, true, false, false, false}; frame.Args != 24 || frame.Size != 48 || !slices.Equal(frame.Pointers, want) {
		t.Errorf("got %+v", frame)
	}
	if !frame.IsPointer(1) || frame.IsPointer(-1) || frame.IsPointer(99) {
		t.Errorf("IsPointer disagrees with %v", frame.Pointers)
	}
}

func TestAGoTypeGivesItsFieldsAndMethods(t *testing.T) {
	table, memory := strippedGo(t)
	var account symbols.GoType
	for address := memory.Regions[0].Start &^ 7; address < table.Go.Mutable; address += 8 {
		if typ, ok := table.Go.TypeAt(address); ok && typ.Kind() == reflect.Struct && typ.Name() == "*main.account" {
			account = typ
		}
	}
	if account == (symbols.GoType{}) || len(account.Fields()) != 3 || account.Size() != 48 || account.IsDirect() {
		t.Fatal("there is no struct of that name and shape")
	}
	fields := account.Fields()
	if f := fields[0]; f.Name != "Name" || f.Tag.Get("json") != "name" || !f.Exported || f.Type.Kind() != reflect.String {
		t.Errorf("got %+v", f)
	}
	if f := fields[1]; f.Exported || f.Offset != 16 || f.Type.Elem().Kind() != reflect.Uint8 {
		t.Errorf("got %+v", f)
	}
	if limits := fields[2].Type; !limits.IsDirect() || limits.Key().Kind() != reflect.String || limits.Elem().Kind() != reflect.Int32 {
		t.Errorf("the map is read as %s", limits.Name())
	}
	if f, ok := account.Method("String"); !ok || table.Names[f] != "main.(*account).String" {
		t.Errorf("String is function %d, found: %t", f, ok)
	}
	if _, ok := account.Method("Error"); ok {
		t.Error("it has an Error method")
	}
}
