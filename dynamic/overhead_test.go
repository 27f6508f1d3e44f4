package dynamic_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/guard/sandboxed"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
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

// inOurSandbox returns what runs a module as a scan does.
func inOurSandbox(b *testing.B, module []byte) func() {
	tool := dynamic.NewCompiledTool(module)
	return func() {
		if trace, err := tool.Run(b.Context(), sandboxscan.World{}); err != nil || !trace.End.OK() {
			b.Fatal(trace.End, err)
		}
	}
}

// withFuelAlone returns what runs a module as the guard has it, with no record of coverage.
func withFuelAlone(b *testing.B, module []byte) func() {
	program, err := sandboxed.Compile(b.Context(), module)
	if err != nil {
		b.Fatal(err)
	}
	streams := wasi.Streams{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard, Observe: func(sandboxscan.Event) {}}
	return func() {
		if outcome, err := program.Run(b.Context(), sandboxscan.World{}, streams); err != nil || !outcome.End.OK() {
			b.Fatal(outcome.End, err)
		}
	}
}

// inTurn gives the median times of two ways to run a module, and their ratio.
func inTurn(b *testing.B, ours, bare func(), batch int) {
	ours()
	var times [2][]time.Duration
	for b.Loop() {
		for i, run := range []func(){ours, bare} {
			start := time.Now()
			for range batch {
				run()
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	median := func(all []time.Duration) float64 {
		slices.Sort(all)
		return float64(all[len(all)/2].Microseconds()) / float64(batch)
	}
	b.ReportMetric(median(times[0]), "µs-ours")
	b.ReportMetric(median(times[1]), "µs-wazero")
	b.ReportMetric(median(times[0])/median(times[1]), "ours/wazero")
}

func BenchmarkEmptyModule(b *testing.B) {
	module := wasmtest.Encode(wasmtest.Command(nil))
	inTurn(b, inOurSandbox(b, module), bareWazero(b, module), 500)
}

func BenchmarkFuel(b *testing.B) {
	for _, language := range []string{"go", "c"} {
		b.Run(language, func(b *testing.B) {
			module := wasmtest.Build(b, "testdata/busy."+language)
			bare := bareWazero(b, module)
			b.Run("alone", func(b *testing.B) { inTurn(b, withFuelAlone(b, module), bare, 1) })
			b.Run("coverage", func(b *testing.B) { inTurn(b, inOurSandbox(b, module), bare, 1) })
		})
	}
}
