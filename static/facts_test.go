package static_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/static"
)

func analyze(t testing.TB, module []byte) *static.Facts {
	t.Helper()
	facts, err := static.Analyze(module)
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func TestFactsOfASmallModule(t *testing.T) {
	m := wasmtest.Command(append(wasmtest.I32(0, 0), wabin.OpcodeCall, 0, wabin.OpcodeDrop),
		wasmtest.Import{Name: "environ_get", Params: 2}, wasmtest.Import{Name: "sock_shutdown", Params: 2})
	m.ImportSection = append(m.ImportSection, &wabin.Import{Module: "env", Name: "base", Type: wabin.ExternTypeGlobal, DescGlobal: &wabin.GlobalType{ValType: wabin.ValueTypeI32}})
	// Out of order, overlapping, and far apart.
	wasmtest.WithData(m, 104, "/XXXXwd\x00abc\x00größe")
	wasmtest.WithData(m, 100, "/etc")
	wasmtest.WithData(m, 105, "pass")
	wasmtest.WithData(m, -16, "at the top")
	m.DataSection = append(m.DataSection, &wabin.DataSegment{Init: []byte("\x01passive")})

	loose := func(value string, offset uint64) static.String {
		return static.String{Value: value, Offset: offset, Functions: []string{}}
	}
	want := &static.Facts{
		Language: "unknown", Functions: 1, OwnFunctions: 1,
		Imports: []static.Import{
			{Module: "wasi_snapshot_preview1", Name: "environ_get", Kind: "func"},
			{Module: "wasi_snapshot_preview1", Name: "sock_shutdown", Kind: "func"},
			{Module: "env", Name: "base", Kind: "global"},
		},
		Exports: []static.Export{{Name: "_start", Kind: "func"}},
		Data:    []static.Segment{{Offset: 104, Size: 19}, {Offset: 100, Size: 4}, {Offset: 105, Size: 4}, {Offset: 1<<32 - 16, Size: 10}, {Size: 8, Passive: true}},
		Strings: []static.String{loose("passive", 1), loose("/etc/passwd", 100), loose("größe", 116), loose("at the top", 1<<32-16)},
		Capabilities: []static.Capability{
			{Name: "environment", Imports: []string{"environ_get"}, Reachable: true, Path: []static.Call{{Function: "func[2]"}, {Function: "wasi_snapshot_preview1.environ_get"}}},
			{Name: "network", Imports: []string{"sock_shutdown"}, Path: []static.Call{}},
		},
		Inputs: []string{}, Flows: []static.Flow{}, Unanalysed: "it has no names by which to know its library functions",
	}
	if got := analyze(t, wasmtest.Encode(m)); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAnIndirectCallReachesTheFunctionsOfItsTypeInTheTable(t *testing.T) {
	const typeOfFirstImport = 1
	m := wasmtest.Command(append(wasmtest.I32(0, 0, 0), wabin.OpcodeCallIndirect, typeOfFirstImport, 0, wabin.OpcodeDrop),
		wasmtest.Import{Name: "environ_get", Params: 2}, wasmtest.Import{Name: "fd_write", Params: 4}, wasmtest.Import{Name: "random_get", Params: 2})
	m.TableSection = []*wabin.Table{{Min: 2, Type: wabin.RefTypeFuncref}}
	m.ElementSection = []*wabin.ElementSegment{{OffsetExpr: wasmtest.Constant(0), Init: []*wabin.Index{new(wabin.Index(0)), new(wabin.Index(1))}}}
	for _, c := range analyze(t, wasmtest.Encode(m)).Capabilities {
		if c.Reachable != (c.Name == "environment") || c.Reachable && !c.Path[1].Indirect {
			t.Errorf("got %+v", c)
		}
	}
}

func TestOwnCapabilitiesAreApartFromTheRuntimes(t *testing.T) {
	own := []string{"args", "file-read", "output"}
	for _, c := range analyze(t, wasmtest.Build(t, "testdata/mentions.go")).Capabilities {
		if c.Name == "file-write" {
			continue // os.Open is inlined, and os.OpenFile can do both
		}
		if c.Reachable != slices.Contains(own, c.Name) || len(c.Path) == 0 || c.Reachable != (c.Path[0].Function == "main.main") {
			t.Errorf("got %+v", c)
		}
	}
}

// Real modules are changed, since random bytes seldom get past the parser.
func TestDamagedModulesAreAnalysedOrRefused(t *testing.T) {
	for _, source := range []string{"../internal/wasm/flow/testdata/small/flows.c", "../internal/wasm/flow/testdata/small/flows.rs"} {
		t.Run(source, func(t *testing.T) {
			module, random, analysed := wasmtest.Build(t, source), rand.New(rand.NewPCG(1, 2)), 0
			for range 150 {
				damaged := slices.Clone(module)
				for range 3 {
					damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(7)
				}
				facts, err := static.Analyze(damaged)
				if err != nil {
					continue
				}
				analysed++
				if strings.Contains(facts.Unanalysed, "failed") {
					t.Error(facts.Unanalysed)
				}
			}
			if analysed < 30 {
				t.Errorf("only %d got as far as the analysis", analysed)
			}
		})
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, module := range []struct {
		name string
		get  func(testing.TB) []byte
	}{
		{"small", func(t testing.TB) []byte { return wasmtest.Build(t, "../fixtures/tool_return_microbench/main.go") }},
		{"gofmt", wasmtest.Gofmt},
		{"esbuild", wasmtest.Esbuild},
	} {
		b.Run(module.name, func(b *testing.B) {
			file := module.get(b)
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			for b.Loop() {
				analyze(b, file)
			}
		})
	}
}
