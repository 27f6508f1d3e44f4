package sandboxed

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// Compile makes a module ready to serve.
func Compile(ctx context.Context, module []byte) (*wasi.Program, error) {
	parsed, err := wasm.Parse(module)
	if err != nil {
		return nil, err
	}
	loaded, err := wasi.Load(ctx, parsed, meter.WithoutCoverage)
	if err != nil {
		return nil, err
	}
	return loaded.Prepare(ctx, wasi.Compiler)
}

// Module starts a compiled module in the WASI sandbox. If replayed is set, the module
// gets that world's files, clock and seed, so that a bench gives the same result each time.
func Module(ctx context.Context, program *wasi.Program, server policy.Server, o Options, replayed *sandboxscan.World) (*Process, error) {
	if len(server.Hosts) > 0 {
		return nil, errors.New("a module has no sockets, so it cannot be granted hosts")
	}
	world := environment(server, worlds.DefaultHome)
	world.Args, world.Ordinary, world.Limits.Memory = server.Command[1:], true, server.Memory
	if replayed != nil {
		world.Files, world.Folders, world.Clock, world.Seed = replayed.Files, replayed.Folders, replayed.Clock, replayed.Seed
	}
	input, stdin := io.Pipe()
	stdout, toStdout := io.Pipe()
	stderr, toStderr := io.Pipe()
	live := wasi.Live{
		Folders: server.Folders, Hide: append([]string{"/proc"}, o.Hide...), Repeatable: replayed != nil,
		Streams: wasi.Streams{Stdin: input, Stdout: toStdout, Stderr: toStderr, Observe: func(e sandboxscan.Event) {
			// Language runtimes try to read many harmless files, such as time zones, so a refused read counts only if its path is sensitive.
			if e.Denied && (e.Kind != sandboxscan.EventRead || rules.IsSensitivePath(e.Path, worlds.Home(world))) {
				o.Denied(strings.TrimSpace("a " + string(e.Kind) + " " + e.Path))
			}
		}},
	}
	wait := sync.OnceValue(func() sandboxscan.Ending {
		defer toStdout.Close()
		defer toStderr.Close()
		defer input.Close()
		return endingOf(program.Serve(ctx, world, live))
	})
	go wait()
	return &Process{Stdin: stdin, Stdout: stdout, Stderr: stderr, Isolation: []string{"wasi"}, Wait: wait}, nil
}
