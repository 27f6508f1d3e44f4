package wasi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// wazero's compiler takes more than linear time and memory on some functions,
// so 50 KB can cost gigabytes, and it cannot be stopped inside one. So it runs
// in a process of its own: this very program, started again under another name.
const (
	compilerName = "sandboxscan-compile"
	// smallestApart is the size from which a binary gets that process. A smaller one cannot cost much.
	smallestApart = 4 << 10
	// exitTooCostly is that process's code for passing its limit on memory.
	exitTooCostly = 9
)

func init() {
	if len(os.Args) == 2 && os.Args[0] == compilerName {
		os.Exit(runCompiler(os.Args[1]))
	}
}

// compileLimits are several times what real modules take.
func compileLimits(size int) (memory uint64, cpu time.Duration) {
	return 512<<20 + 64*uint64(size), 5*time.Second + time.Duration(size)*20*time.Microsecond
}

// runCompiler is that process. It compiles its input, and leaves the machine code in a
// folder. If the module is invalid it just exits with 1, and its parent finds out why.
func runCompiler(folder string) int {
	binary, err := io.ReadAll(os.Stdin)
	store, unusable := wazero.NewCompilationCacheWithDir(folder)
	if err != nil || unusable != nil {
		return 1
	}
	memory, cpu := compileLimits(len(binary))
	limitCPU(cpu)
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(int64(memory) * 3 / 4)
	go exitAbove(memory)
	// Only this process compiles in parallel, since a panic in one of wazero's workers cannot be recovered.
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	if _, err := compile(ctx, newRuntime(ctx, wazero.NewRuntimeConfig().WithCompilationCache(store)), binary); err != nil {
		return 1
	}
	return 0
}

func exitAbove(memory uint64) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		metrics.Read(heap)
		if heap[0].Value.Uint64() > memory {
			os.Exit(exitTooCostly)
		}
	}
}

// compileApart runs that process, and returns an error only if the module is too
// costly. After any other failure the folder is empty, and the caller compiles the module itself.
func compileApart(ctx context.Context, binary []byte, folder string) error {
	const slowestMachine = 10
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	memory, cpu := compileLimits(len(binary))
	limited, cancel := context.WithTimeout(ctx, slowestMachine*cpu)
	defer cancel()
	cmd := child.Command(limited, self, folder)
	cmd.Args[0], cmd.Stdin = compilerName, bytes.NewReader(binary)
	exit, failed := errors.AsType[*exec.ExitError](cmd.Run())
	// Any code but 1 is a limit: exitTooCostly, 2 from Go's runtime when it is out of memory or stack, or a signal.
	passedLimit := failed && exit.ExitCode() != 1
	if passedLimit || limited.Err() != nil {
		return cmp.Or(ctx.Err(), wasm.Unsupported(
			fmt.Sprintf("compiling the module takes over %s or %s, which are the limits for its size", cpu.Round(time.Second), humanize.IBytes(memory)),
			"build it with optimisation, or scan it with a static detector"))
	}
	return nil
}
