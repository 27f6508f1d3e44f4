package dynamic_test

import (
	"slices"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestCoverageHasTheCodeThatRanBeforeATrap(t *testing.T) {
	const taken, skipped = 0x11, 0x12 // constants that are easy to find in the file
	branch := func(condition, mark int32) []byte {
		return slices.Concat(wasmtest.I32(condition), []byte{wabin.OpcodeIf, wasmtest.NoResult}, wasmtest.I32(mark), []byte{wabin.OpcodeDrop, wabin.OpcodeEnd})
	}
	// More probes than one read returns.
	code := slices.Concat(slices.Repeat(slices.Concat(branch(1, taken), branch(0, skipped)), 50), []byte{wabin.OpcodeUnreachable})
	module := wasmtest.Encode(wasmtest.Command(code))
	trace, err := dynamic.NewTool(module).Run(t.Context(), sandboxscan.World{})
	if err != nil || trace.End.Status != sandboxscan.Trapped {
		t.Fatal(trace.End, err)
	}
	for at := 1; at < len(module); at++ {
		ran := slices.ContainsFunc(trace.Coverage.Ran, func(s sandboxscan.Span) bool { return s.First <= at && at <= s.Last })
		if mark := module[at]; module[at-1] == wabin.OpcodeI32Const && (mark == taken && !ran || mark == skipped && ran) {
			t.Errorf("byte %d ran: %t", at, ran)
		}
	}
}

func TestATraceHasTheVariablesThatWereLookedUp(t *testing.T) {
	for _, source := range []string{"hidden/name-xor-decrypted.go", "c/c-plain.c", "rust/rust-plain.rs"} {
		t.Run(source, func(t *testing.T) {
			trace, err := dynamic.NewTool(wasmtest.Build(t, "../corpus/_cases/"+source)).Run(t.Context(), sandboxscan.World{})
			if err != nil || !slices.Contains(trace.LookedUp, "DEMO_SECRET") {
				t.Errorf("got %q (%v)", trace.LookedUp, err)
			}
		})
	}
}
