package dynamic_test

import (
	"testing"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/wasmtest"
)

// bareWazero returns what starts and runs a compiled module, with wazero's own WASI and defaults.
func bareWazero(b *testing.B, module []byte) func() {
	runtime := wazero.NewRuntime(b.Context())
	wasi_snapshot_preview1.MustInstantiate(b.Context(), runtime)
	compiled, err := runtime.CompileModule(b.Context(), module)
	if err != nil {
		b.Fatal(err)
	}
	config := wazero.NewModuleConfig().WithName("")
	return func() {
		instance, err := runtime.InstantiateModule(b.Context(), compiled, config)
		if err != nil {
			b.Fatal(err)
		}
		instance.Close(b.Context())
	}
}

// besideWazero runs a module in our sandbox and in bare wazero in turn, and gives the ratio of the totals.
func besideWazero(b *testing.B, module []byte, batch int) {
	tool, bare := dynamic.NewCompiledTool(module), bareWazero(b, module)
	ours := func() {
		if trace, err := tool.Run(b.Context(), sandboxscan.World{}); err != nil || !trace.End.OK() {
			b.Fatal(trace.End, err)
		}
	}
	ours()
	var totals [2]time.Duration
	for b.Loop() {
		for i, run := range []func(){ours, bare} {
			start := time.Now()
			for range batch {
				run()
			}
			totals[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(totals[0].Microseconds())/float64(b.N*batch), "µs-ours")
	b.ReportMetric(float64(totals[1].Microseconds())/float64(b.N*batch), "µs-wazero")
	b.ReportMetric(float64(totals[0])/float64(totals[1]), "ours/wazero")
}

func BenchmarkEmptyModule(b *testing.B) { besideWazero(b, wasmtest.Encode(wasmtest.Command(nil)), 500) }

func BenchmarkFuel(b *testing.B) {
	for _, language := range []string{"go", "c"} {
		b.Run(language, func(b *testing.B) { besideWazero(b, wasmtest.Build(b, "testdata/busy."+language), 1) })
	}
}
