package wasm_test

import (
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

func TestEveryCutOfAModuleIsRefusedOrEndsAtASection(t *testing.T) {
	whole := wasmtest.Encode(wasmtest.Printing("hello"))
	parsed, err := wasm.Parse(whole)
	if err != nil {
		t.Fatal(err)
	}
	ends := map[int]bool{len(wasm.Header): true}
	for _, section := range parsed.Sections {
		ends[section.End] = true
	}
	for length := range whole {
		if _, err := wasm.Parse(whole[:length]); err == nil && !ends[length] {
			t.Errorf("the first %d of %d bytes were accepted", length, len(whole))
		}
	}
}

func BenchmarkParse(b *testing.B) {
	module := wasmtest.Build(b, "../../fixtures/tool_return_microbench/main.go")
	b.SetBytes(int64(len(module)))
	for b.Loop() {
		if _, err := wasm.Parse(module); err != nil {
			b.Fatal(err)
		}
	}
}
