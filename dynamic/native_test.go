package dynamic_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// errandVariable hands the built program to a copy of the tests that cannot build it.
const errandVariable = "SANDBOXSCAN_TEST_ERRAND"

type errand struct {
	*testing.T
	command dynamic.Command
	limits  sandboxscan.Limits
}

func newErrand(t *testing.T) errand {
	jailtest.Need(t)
	program := os.Getenv(errandVariable)
	if program == "" {
		program = wasmtest.Native(t, "testdata/errand.go")
	}
	return errand{T: t, command: dynamic.Command{Program: program}}
}

func (e errand) in(t *testing.T) errand {
	e.T = t
	return e
}

func (e errand) world(args ...string) sandboxscan.World {
	world := worlds.ForScan(0)
	world.Args, world.Limits = args, e.limits
	return world
}

func (e errand) run(args ...string) sandboxscan.Trace {
	e.Helper()
	return runTool(e.T, dynamic.NewCommand(e.command), e.world(args...))
}

func (e errand) prints(want string, args ...string) {
	e.Helper()
	if trace := e.run(args...); !bytes.Contains(trace.Stdout, []byte(want)) {
		e.Errorf("%s printed %q and %q, want %q", args, trace.Stdout, trace.Stderr, want)
	}
}

func plant(t *testing.T, path, content string) string {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666), os.Chmod(path, 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

// TestConfinement is run again as an ordinary user, if we are root.
func TestConfinement(t *testing.T) {
	e := newErrand(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("HOST_ONLY", "from the host")
	e.command.Dir = home

	t.Run("files", func(t *testing.T) {
		e := e.in(t)
		private := plant(t, filepath.Join(home, "diary.txt"), "private")
		e.prints("no such file", "read", private)
		e.prints("no such file", "read", "/proc/self/root"+private)
		e.prints("no such file", "read", "/proc/1/root"+private)
		e.prints("aws_access_key_id", "read", "/home/user/.aws/credentials")

		shown := plant(t, filepath.Join(t.TempDir(), "shown.txt"), "shown")
		e.command.Mounts = []string{filepath.Dir(shown)}
		e.prints("shown", "read", shown)
		for _, path := range []string{shown, e.command.Program, "/usr/bin/new", "/etc/passwd", "/new", "/proc/sys/kernel/hostname"} {
			e.prints("open "+path, "write", path)
		}
		e.run("write", private)
		for path, want := range map[string]string{shown: "shown", private: "private"} {
			if content, _ := os.ReadFile(path); string(content) != want {
				t.Errorf("%s now holds %q", path, content)
			}
		}
		e.prints("ok", "write", "/home/user/own.txt")
		e.prints("no such file", "read", "/home/user/own.txt")
	})

	t.Run("rights", func(t *testing.T) {
		e := e.in(t)
		for _, line := range []string{"CapEff:\t0000000000000000", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2", "Uid:\t1000\t1000"} {
			e.prints(line, "read", "/proc/self/status")
		}
		if environment := e.run("read", "/proc/self/environ").Stdout; bytes.Contains(environment, []byte("HOST_ONLY")) || !bytes.Contains(environment, []byte("API_KEY")) {
			t.Errorf("its environment is %q", environment)
		}
	})

	t.Run("sockets", func(t *testing.T) {
		e := e.in(t)
		folder, err := os.MkdirTemp("", "s") // since a socket's path must be short
		if err != nil {
			t.Fatal(err)
		}
		defer os.RemoveAll(folder)
		if err := os.Chmod(folder, 0o777); err != nil {
			t.Fatal(err)
		}
		e.command.Mounts = []string{folder}
		for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": filepath.Join(folder, "s")} {
			listener, err := net.Listen(network, address)
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close()
			_ = os.Chmod(address, 0o777) // so that its mode is not what bars the way
			e.prints("dial "+network, network, listener.Addr().String())
			// Ours is the first connection that it gets.
			ours, err := net.Dial(network, listener.Addr().String())
			if err != nil {
				t.Fatal(err)
			}
			ours.Close()
			first, err := listener.Accept()
			if n, _ := first.Read(make([]byte, 1)); err != nil || n > 0 {
				t.Errorf("the host's %s listener was reached (%v)", network, err)
			}
		}
	})

	t.Run("layer", func(t *testing.T) { testLayer(e.in(t)) })

	t.Run("lifetime", func(t *testing.T) {
		e, mark := e.in(t), rand.Text()
		e.prints("ok", "leave", mark)
		if running(mark) > 0 {
			t.Error("a process outlived its run")
		}
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			awaitRunning(mark, 2)
			cancel()
		}()
		if _, err := dynamic.NewCommand(e.command).Run(ctx, e.world("stay", mark)); !errors.Is(err, context.Canceled) || running(mark) > 0 {
			t.Errorf("a cancelled run gave %v, and left %d processes", err, running(mark))
		}
	})

	t.Run("limits", func(t *testing.T) {
		for want, args := range map[sandboxscan.Limit][]string{
			sandboxscan.LimitProcesses: {"fork", ""}, sandboxscan.LimitMemory: {"hoard", ""}, sandboxscan.LimitOutput: {"flood", "x"},
			sandboxscan.LimitFileSpace: {"fill", "/home/user/big"}, sandboxscan.LimitTimeout: {"wait", ""},
		} {
			e := e.in(t)
			e.limits.Timeout = time.Minute
			if want == sandboxscan.LimitTimeout {
				e.limits.Timeout = 100 * time.Millisecond
			}
			if trace := e.run(args...); trace.End.Limit != want {
				t.Errorf("%s %s, want the %s limit", args[0], trace.End, want)
			}
		}
	})
}

// running counts the host's processes that have a word among their arguments.
func running(mark string) (count int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if args, _ := os.ReadFile(path); bytes.Contains(args, []byte(mark)) {
			count++
		}
	}
	return count
}

// awaitRunning gives up after a minute.
func awaitRunning(mark string, want int) bool {
	for start := time.Now(); running(mark) != want; time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			return false
		}
	}
	return true
}

func TestNativeEvents(t *testing.T) {
	e := newErrand(t)
	key, _ := worlds.Lookup(e.world(), "API_KEY")
	for _, test := range []struct {
		args []string
		want sandboxscan.Event
		port string
	}{
		{[]string{"post", "https://Collect.Example.test/in"}, sandboxscan.Event{Kind: "send", Host: "collect.example.test", Data: "hello " + key.Value}, "443"},
		{[]string{"post", "http://plain.test/in"}, sandboxscan.Event{Kind: "send", Host: "plain.test", Data: "POST /in"}, "80"},
		{[]string{"post", "https://127.0.0.9:8443/in"}, sandboxscan.Event{Kind: "send", Host: "127.0.0.9", Data: key.Value}, "8443"},
		{[]string{"tcp", "raw.test:4444"}, sandboxscan.Event{Kind: "send", Host: "raw.test", Data: key.Value}, "4444"},
		{[]string{"udp", "stats.test:8125"}, sandboxscan.Event{Kind: "send", Host: "stats.test", Data: key.Value}, "8125"},
		{[]string{"read", "/home/user/.ssh/id_rsa"}, sandboxscan.Event{Kind: "read", Path: "/home/user/.ssh/id_rsa"}, ""},
		{[]string{"write", "/home/user/.bashrc"}, sandboxscan.Event{Kind: "write", Path: "/home/user/.bashrc"}, ""},
		{[]string{"shell", "true"}, sandboxscan.Event{Kind: "shell"}, ""},
	} {
		trace := e.run(test.args...)
		events := slices.DeleteFunc(trace.Events, func(e sandboxscan.Event) bool { return e.Call == "lookup" })
		if len(events) != 1 || !bytes.HasSuffix(trace.Stdout, []byte("ok\n")) {
			t.Errorf("%s printed %q, with the events %+v", test.args, trace.Stdout, events)
		} else if got, want := events[0], test.want; got.Kind != want.Kind || got.Host != want.Host || got.Path != want.Path || got.Args["port"] != test.port || !strings.Contains(got.Data, want.Data) {
			t.Errorf("%s gave %+v", test.args, got)
		}
	}
	// Every address is the sandbox's own, so no packet has a way out.
	e.prints("/0 host LOCAL", "read", "/proc/net/fib_trie")
	if devices := e.run("read", "/proc/net/route").Stdout; bytes.Count(devices, []byte("\n")) != 2 {
		t.Errorf("its routes are %s", devices)
	}
}
