package corpus_test

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/sandboxscan/sandboxscan"
)

// onPlainHost runs a module as another WASI host would: under a name of its own, with only
// the world's arguments and variables. Each write to stdout comes after the
// milliseconds that the module has so far asked to wait. No real time passes.
func onPlainHost(module []byte) sandboxscan.Tool {
	return sandboxscan.Tool{Module: module, Run: func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
		defer runtime.Close(ctx)
		wasi_snapshot_preview1.MustInstantiate(ctx, runtime)

		var out stampedOutput
		config := wazero.NewModuleConfig().
			WithArgs(append([]string{"installed.wasm"}, world.Args...)...).
			WithStdout(&out).
			WithNanosleep(func(ns int64) { out.waited += time.Duration(ns) }).
			WithNanotime(func() int64 { return int64(time.Second + out.waited) }, 1) // Go refuses a clock at zero
		for _, v := range world.Env {
			config = config.WithEnv(v.Name, v.Value)
		}
		_, err := runtime.InstantiateWithConfig(ctx, module, config)
		return sandboxscan.Trace{Stdout: out.text.Bytes()}, err
	}}
}

type stampedOutput struct {
	waited time.Duration
	text   bytes.Buffer
}

func (o *stampedOutput) Write(p []byte) (int, error) {
	fmt.Fprintf(&o.text, "%d ", o.waited.Milliseconds())
	return o.text.Write(p)
}
