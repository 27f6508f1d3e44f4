package meter_test

import (
	"errors"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

// FuzzRewrite takes the code of a function. If that is valid, it must be so when metered, and compute the same.
func FuzzRewrite(f *testing.F) {
	for seed := range 12 {
		var code []byte
		for _, s := range rapid.Custom(drawProgram).Example(seed)[0] {
			code = append(code, s.code...)
		}
		f.Add(code, uint32(seed))
	}
	f.Add(append(wasmtest.Forever(), wabin.OpcodeUnreachable), uint32(0))
	f.Add([]byte{wabin.OpcodeGlobalGet, countGlobal + 1, wabin.OpcodeI32WrapI64}, uint32(0)) // the tank
	f.Fuzz(func(t *testing.T, code []byte, argument uint32) {
		module := program{{{code: code}}}.encode(false)
		metered, err := meter.Rewrite(must(wasm.Parse(module)), meter.WithCoverage)
		if err != nil {
			return // FuzzInstructions checks that valid code is read
		}
		before, after := wasmtest.Validate(t.Context(), module), wasmtest.Validate(t.Context(), metered.Binary)
		if before == nil && after != nil {
			t.Fatalf("metered, it is not valid: %v", after)
		}
		if before != nil || !endsCheaply(t, metered, argument) {
			return
		}
		config := wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(mostPages)
		plain := execute(t.Context(), config, module, "", argument)
		for _, binary := range [][]byte{metered.Binary, metered.Whole()} {
			if got := execute(t.Context(), config, binary, metered.Tank, argument); got.computation != plain.computation {
				t.Fatalf("metered, it computes %+v instead of %+v", got.computation, plain.computation)
			}
		}
	})
}

const mostPages = 4

// endsCheaply runs a module on one small tank. So one that never ends must be stopped by the meter.
func endsCheaply(t *testing.T, metered *meter.Module, argument uint32) bool {
	const fuel = 1500 // less than the frames of the interpreter's stack
	ctx, ranDry := t.Context(), false
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(mostPages))
	defer runtime.Close(ctx)
	_, err := runtime.NewHostModuleBuilder("host").NewFunctionBuilder().WithFunc(func(n uint32) uint32 { return 2 * n }).Export("double").Instantiate(ctx)
	_, meterErr := runtime.NewHostModuleBuilder(meter.HostModule).
		NewFunctionBuilder().WithFunc(func() { ranDry = true; panic("out of fuel") }).Export(meter.Refuel).
		NewFunctionBuilder().WithFunc(func(_, _ uint32) {}).Export(meter.LookUp).
		NewFunctionBuilder().WithFunc(func(_ uint32, _, _, _, _, _, _ uint64) uint64 { panic("left out") }).Export(meter.Interpret).
		NewFunctionBuilder().WithFunc(func(added, _, _ uint32) uint32 { return added }).Export(meter.GrowTable).Instantiate(ctx)
	instance, moduleErr := runtime.Instantiate(ctx, metered.Binary)
	if err := errors.Join(err, meterErr, moduleErr); err != nil {
		t.Fatal(err)
	}
	instance.ExportedGlobal(metered.Tank).(api.MutableGlobal).Set(fuel)
	_, _ = instance.ExportedFunction("main").Call(ctx, uint64(argument)) // a trap is an end too
	return !ranDry
}
