package wasi_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

const hangGuard = time.Minute

var ordinary = sandboxscan.World{Ordinary: true}

var compiledServant *wasi.Program

func servant(t testing.TB) *wasi.Program {
	t.Helper()
	if compiledServant == nil {
		compiledServant = compile(t, wasmtest.Build(t, "testdata/servant.go"))
	}
	return compiledServant
}

func compile(t testing.TB, file []byte) *wasi.Program {
	t.Helper()
	parsed, err := wasm.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	module, err := wasi.Load(t.Context(), parsed, meter.WithoutCoverage)
	if err != nil {
		t.Fatal(err)
	}
	program, err := module.Prepare(t.Context(), wasi.Compiler)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// A server is a program being served, to which a test talks in lines.
type server struct {
	t      testing.TB
	stdin  io.WriteCloser
	stdout *bufio.Reader
	cancel func()

	// The rest may be read once done is closed.
	done   chan struct{}
	ending sandboxscan.Ending
	err    error
	denied []string
}

func serve(t testing.TB, world sandboxscan.World, live wasi.Live) *server {
	return serveProgram(t, servant(t), world, live)
}

func serveProgram(t testing.TB, program *wasi.Program, world sandboxscan.World, live wasi.Live) *server {
	ctx, cancel := context.WithCancel(t.Context())
	input, stdin := io.Pipe()
	stdout, output := io.Pipe()
	s := &server{t: t, stdin: stdin, stdout: bufio.NewReader(stdout), cancel: cancel, done: make(chan struct{})}
	live.Streams = wasi.Streams{Stdin: input, Stdout: output, Stderr: os.Stderr, Observe: func(event sandboxscan.Event) {
		if event.Denied {
			s.denied = append(s.denied, string(event.Kind)+" "+event.Path)
		}
	}}
	go func() {
		defer close(s.done)
		s.ending, s.err = program.Serve(ctx, world, live)
		input.Close()
		output.CloseWithError(s.err)
	}()
	guard := time.AfterFunc(hangGuard, func() { panic(t.Name() + " hangs") })
	t.Cleanup(func() {
		stdout.Close()
		<-s.done
		guard.Stop()
	})
	return s
}

func (s *server) say(line string) { fmt.Fprintln(s.stdin, line) }

func (s *server) hear() string {
	s.t.Helper()
	line, err := s.stdout.ReadString('\n')
	if err != nil {
		s.t.Fatalf("no answer: %v", err)
	}
	return strings.TrimSuffix(line, "\n")
}

func (s *server) ask(line string) string {
	s.t.Helper()
	s.say(line)
	return s.hear()
}

// expect plays a script, each line of which is "request => answer".
func (s *server) expect(script string) {
	s.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		request, want, _ := strings.Cut(line, "=>")
		if got := s.ask(request); got != strings.TrimSpace(want) {
			s.t.Errorf("%s, but got %q", strings.TrimSpace(line), got)
		}
	}
}

func (s *server) expectEnd(want sandboxscan.Ending) {
	s.t.Helper()
	<-s.done
	if s.err != nil || s.ending != want {
		s.t.Errorf("the server %s with the error %v, want: %s", s.ending, s.err, want)
	}
}

func (s *server) close() {
	s.t.Helper()
	s.cancel()
	s.expectEnd(sandboxscan.Ending{Status: sandboxscan.Closed})
}
