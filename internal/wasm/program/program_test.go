package program_test

import (
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

const dataAt = 1024

func load(t *testing.T, file []byte) *program.Program {
	t.Helper()
	p, err := program.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

type function struct {
	name string
	code []byte
}

// module returns one whose functions take and return nothing. The first is exported.
func module(imports []wasmtest.Import, functions ...function) *wabin.Module {
	m := wasmtest.Command(nil, imports...)
	m.FunctionSection, m.CodeSection, m.NameSection = make([]wabin.Index, len(functions)), nil, &wabin.NameSection{}
	for i, f := range functions {
		m.CodeSection = append(m.CodeSection, &wabin.Code{Body: append(f.code, wabin.OpcodeEnd)})
		m.NameSection.FunctionNames = append(m.NameSection.FunctionNames, &wabin.NameAssoc{Index: uint32(len(imports) + i), Name: f.name})
	}
	return m
}

// mention returns code that pushes constants and drops them.
func mention(constants ...int32) []byte {
	return append(wasmtest.I32(constants...), slices.Repeat([]byte{wabin.OpcodeDrop}, len(constants))...)
}

func call(function byte) []byte { return []byte{wabin.OpcodeCall, function} }

// find returns the string with a value, and the names of the functions that use it.
func find(t *testing.T, p *program.Program, value string) (s *program.String, users []string) {
	t.Helper()
	i := slices.IndexFunc(p.Strings, func(s *program.String) bool { return s.Value == value })
	if i < 0 {
		t.Fatalf("there is no string %q", value)
	}
	for _, site := range p.Strings[i].Sites {
		users = append(users, p.Names[p.FunctionOf(site)])
	}
	return p.Strings[i], slices.Compact(users)
}

func TestCStringsEndAtANULAndAreCreditedToTheirUsers(t *testing.T) {
	// The data starts with a table, whose one entry points to the third string.
	data := string(binary.LittleEndian.AppendUint32(nil, dataAt+20)) + "by main\x00by libc\x00in a table\x00by nothing\x00"
	p := load(t, wasmtest.Encode(wasmtest.WithData(module(nil,
		function{"__original_main", mention(dataAt, dataAt+4)}, function{"malloc", mention(dataAt + 12)}), dataAt, data)))
	for value, want := range map[string][]string{
		"by main": {"__original_main"}, "in a table": {"__original_main"}, "by libc": {"malloc"}, "by nothing": nil,
	} {
		s, users := find(t, p, value)
		if !slices.Equal(users, want) || s.Bounded != (want != nil) || p.IsOwn(s) != slices.Contains(want, "__original_main") {
			t.Errorf("%+v is used by %q, not %q", s, users, want)
		}
	}
}

func TestAStringWithNoTerminatorEndsWhereTheNextStarts(t *testing.T) {
	// 3 is nearer to the first address than 5 is, but leads into the middle of a string.
	p := load(t, wasmtest.Encode(wasmtest.WithData(module(nil,
		function{"tool::main", mention(dataAt, 3, 5)}, function{"tool::other", mention(dataAt+5, 6)}, function{"rust_begin_unwind", nil}), dataAt, "firstsecond")))
	for value, want := range map[string]string{"first": "tool::main", "second": "tool::other"} {
		if s, users := find(t, p, value); p.StringAt(s.Address) != s || !slices.Equal(users, []string{want}) {
			t.Errorf("%+v is used by %q", s, users)
		}
	}
}

func TestTextThatIsStoredAWordAtATimeIsPutTogether(t *testing.T) {
	store := func(offset byte, word string) []byte {
		return append(wasmtest.I32(0, int32(binary.LittleEndian.Uint32([]byte(word)))), wabin.OpcodeI32Store, 0, offset)
	}
	// The words overlap, as they do for a string of seven bytes.
	p := load(t, wasmtest.Encode(module(nil, function{"__original_main", slices.Concat(store(0, "API_"), store(3, "_KEY"))})))
	if s, _ := find(t, p, "API_KEY"); !s.InCode || s.Compared || len(s.Sites) != 2 {
		t.Errorf("got %+v", s)
	}
}

func TestOnlyOwnStringsAreDecodedAndOnlyToSomethingMeaningful(t *testing.T) {
	for _, test := range []struct{ user, stored, want string }{
		{"__original_main", "aGVsbG8sIHdvcmxk", "hello, world"},
		{"__original_main", "NCV_GBXRA", "API_TOKEN"},
		{"__original_main", "dwssap/cte/", "/etc/passwd"},
		{"__original_main", "dlrow ,olleh", ""},
		{"malloc", "aGVsbG8sIHdvcmxk", ""},
	} {
		code := map[string][]byte{test.user: mention(dataAt)}
		m := module(nil, function{"__original_main", code["__original_main"]}, function{"malloc", code["malloc"]})
		decoded := ""
		for _, s := range load(t, wasmtest.Encode(wasmtest.WithData(m, dataAt, test.stored+"\x00"))).Strings {
			if s.Layers != nil {
				decoded += s.Value
			}
		}
		if decoded != test.want {
			t.Errorf("%q in %s decodes to %q, not %q", test.stored, test.user, decoded, test.want)
		}
	}
}

func TestCapabilitiesSayWhoseCodeReachesThem(t *testing.T) {
	const environGet, fdWrite, randomGet, main, helper, getenv, abort = 0, 1, 2, 4, 5, 7, 8
	p := load(t, wasmtest.Encode(module(
		[]wasmtest.Import{{Name: "environ_get"}, {Name: "fd_write"}, {Name: "random_get"}},
		function{"_start", call(main)},
		function{"__original_main", slices.Concat(call(helper), call(abort))},
		function{"helper", call(getenv)},
		function{"never_called", call(randomGet)},
		function{"getenv", call(environGet)},
		function{"abort", call(fdWrite)},
	)))
	type summary struct {
		own  bool
		uses int
		path []string
	}
	got := map[string]summary{}
	for _, c := range p.Capabilities() {
		s := summary{own: c.Own, uses: len(c.Uses)}
		for _, step := range c.Path {
			s.path = append(s.path, p.Names[step.Function])
		}
		got[c.Name] = s
	}
	want := map[string]summary{
		"environment": {true, 1, []string{"__original_main", "helper", "getenv", "wasi_snapshot_preview1.environ_get"}},
		// A tool that can abort does not thereby print.
		"output": {false, 0, []string{"_start", "__original_main", "abort", "wasi_snapshot_preview1.fd_write"}},
		"random": {},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestReachPrefersALongDirectPathToAnIndirectCall(t *testing.T) {
	const start, first, second, both, onlyInTable, unused = 0, 1, 2, 3, 4, 5
	indirect := append(wasmtest.I32(0), wabin.OpcodeCallIndirect, 0, 0)
	m := module(nil, function{code: slices.Concat(indirect, call(first))}, function{code: call(second)}, function{code: call(both)}, function{}, function{}, function{})
	m.TableSection = []*wabin.Table{{Min: 2, Type: wabin.RefTypeFuncref}}
	m.ElementSection = []*wabin.ElementSegment{{OffsetExpr: wasmtest.Constant(0), Init: []*wabin.Index{new(wabin.Index(both)), new(wabin.Index(onlyInTable))}}}
	reach := load(t, wasmtest.Encode(m)).Reach()
	if reach[both] != (program.Step{Function: second}) || reach[onlyInTable] != (program.Step{Function: start, Kind: program.Indirect}) || reach.Has(unused) {
		t.Errorf("got %+v", reach)
	}
}

func TestMainIsNotTheWrapperThatFetchesArguments(t *testing.T) {
	for _, names := range [][2]string{{"__original_main", "main"}, {"main", "__original_main"}} {
		p := load(t, wasmtest.Encode(module(nil, function{name: names[0]}, function{name: names[1]})))
		if f, ok := p.Main(); !ok || p.Names[f] != "main" {
			t.Errorf("of %q it chose %s", names, p.Names[f])
		}
	}
}

func TestCodeThatCannotBeReadIsAnError(t *testing.T) {
	if _, err := program.Load(wasmtest.Encode(module(nil, function{}, function{code: call(9)}))); err == nil {
		t.Error("a call to a function that does not exist was accepted")
	}
}

func TestAGoToolGivesItsStringsAndJSONFields(t *testing.T) {
	p := load(t, wasmtest.Stripped(t, wasmtest.Build(t, "testdata/request.go")))
	want := []program.Field{{Path: "action", Kind: reflect.String}, {Path: "Count", Kind: reflect.Int}, {Path: "options.debug", Kind: reflect.Bool}}
	if got := p.JSONFields(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for value, compared := range map[string]bool{"dump-all": true, "first of two": false, "second of two": false} {
		if s, users := find(t, p, value); s.Compared != compared || !slices.Equal(users, []string{"main.main"}) {
			t.Errorf("%+v is used by %q", s, users)
		}
	}
}
