package wasmtest

import (
	"context"

	"github.com/tetratelabs/wazero"

	"github.com/sandboxscan/sandboxscan/internal/base/crash"
)

// Validate has wazero check a module of WebAssembly 2.0, whose counts must have been checked.
func Validate(ctx context.Context, module []byte) error {
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(ctx)
	return crash.AsError("wazero", func() error {
		_, err := runtime.CompileModule(ctx, module)
		return err
	})
}
