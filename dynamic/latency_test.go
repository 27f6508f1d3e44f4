package dynamic_test

import (
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

const typicalTool = "../fixtures/tool_return_microbench/main.go"

var engines = []struct {
	name    string
	newTool func([]byte) sandboxscan.Tool
}{{"interpreted", dynamic.NewInterpretedTool}, {"compiled", dynamic.NewCompiledTool}}

// A start is a run that is stopped at its first instruction.
var startOnly = sandboxscan.World{Limits: sandboxscan.Limits{Fuel: 1}}

func BenchmarkColdStart(b *testing.B) {
	module := wasmtest.Build(b, typicalTool)
	for _, engine := range engines {
		b.Run(engine.name, func(b *testing.B) {
			for b.Loop() {
				run(b, engine.newTool(module), startOnly)
			}
		})
	}
}

func BenchmarkWarmStart(b *testing.B) { benchmarkWarm(b, wasmtest.Build(b, typicalTool), startOnly) }

func BenchmarkRun(b *testing.B) {
	benchmarkWarm(b, wasmtest.Build(b, typicalTool), sandboxscan.World{})
}

func benchmarkWarm(b *testing.B, module []byte, world sandboxscan.World) {
	for _, engine := range engines {
		b.Run(engine.name, func(b *testing.B) {
			tool := engine.newTool(module)
			run(b, tool, world)
			for b.Loop() {
				run(b, tool, world)
			}
		})
	}
}
