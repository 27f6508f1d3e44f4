package static_test

import (
	"reflect"
	"strings"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/static"
)

// namedAsC has names by which its main function is taken for C, so that its data flow is analysed.
func namedAsC(code []byte, data string) []byte {
	m := wasmtest.WithData(wasmtest.Command(code), 1024, data)
	const i32 = wabin.ValueTypeI32
	m.TypeSection = append(m.TypeSection, &wabin.FunctionType{Params: []byte{i32}, Results: []byte{i32}})
	m.GlobalSection = []*wabin.Global{{Type: &wabin.GlobalType{ValType: i32, Mutable: true}, Init: wasmtest.Constant(60_000)}}
	m.NameSection = &wabin.NameSection{FunctionNames: wabin.NameMap{{Name: "__original_main"}}}
	for i, name := range []string{"getenv", "puts", "strlen"} {
		m.FunctionSection = append(m.FunctionSection, 1)
		m.CodeSection = append(m.CodeSection, &wabin.Code{Body: append(wasmtest.I32(0), wabin.OpcodeEnd)})
		m.NameSection.FunctionNames = append(m.NameSection.FunctionNames, &wabin.NameAssoc{Index: uint32(i + 1), Name: name})
	}
	return wasmtest.Encode(m)
}

// FuzzAnalyze checks that no valid code crashes the analysis, and that its answer repeats.
func FuzzAnalyze(f *testing.F) {
	leak := append(wasmtest.I32(1024), wabin.OpcodeCall, 1, wabin.OpcodeCall, 2, wabin.OpcodeDrop)
	if facts, err := static.Analyze(namedAsC(leak, "API_KEY\x00")); err != nil || len(facts.Flows) == 0 {
		f.Fatalf("the seed does not reach the flow analysis: %+v, %v", facts, err)
	}
	f.Add(leak, "API_KEY\x00")
	f.Add(wasmtest.Forever(leak...), "L2V0Yy9wYXNzd2Q=\x00\x00\x00\x00\x00\x04\x00\x00")
	f.Add([]byte("\x23\x00\x41\x80\x08\x10\x01\x36\x02\x04\x23\x00\x28\x02\x04\x22\x00\x04\x40\x20\x00\x10\x03\x21\x01\x0b"), "HOME\x00")
	f.Fuzz(func(t *testing.T, code []byte, data string) {
		module := namedAsC(code, data)
		facts, err := static.Analyze(module)
		if err != nil {
			if strings.Contains(err.Error(), "crashed") {
				t.Fatal(err)
			}
			return
		}
		if strings.Contains(facts.Unanalysed, "failed") && wasmtest.Validate(t.Context(), module) == nil {
			t.Fatal(facts.Unanalysed)
		}
		if again, _ := static.Analyze(module); !reflect.DeepEqual(facts, again) {
			t.Fatalf("first %+v, and then %+v", facts, again)
		}
	})
}
