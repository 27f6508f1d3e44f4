package sandboxed

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// TestMain lets the test binary stand in for a server. Once its input ends, that prints
// its variables and the file that it is given, a line each, and exits with 7.
func TestMain(m *testing.M) {
	if os.Getenv("AS_SERVER") == "" {
		os.Exit(m.Run())
	}
	_, _ = io.ReadAll(os.Stdin)
	script, _ := os.ReadFile(os.Args[1])
	fmt.Printf("%s\n%s\n", strings.Join(os.Environ(), "\n"), script)
	os.Exit(7)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func standIn(t *testing.T) (server policy.Server, script string) {
	program, err := os.Executable()
	must(t, err)
	folder := files.Real(t.TempDir())
	script = filepath.Join(folder, "script.js")
	must(t, os.WriteFile(script, []byte("vetted"), 0o644))
	return policy.Server{Command: []string{program, "script.js"}, Dir: folder, Env: []sandboxscan.Variable{{Name: "AS_SERVER", Value: "yes"}}}, script
}

// finish hangs up on a process, and returns the lines that it printed.
func finish(t *testing.T, p *Process) ([]string, sandboxscan.Ending) {
	must(t, p.Stdin.Close())
	go io.Copy(io.Discard, p.Stderr)
	printed, err := io.ReadAll(p.Stdout)
	must(t, err)
	return strings.Split(strings.TrimSpace(string(printed)), "\n"), p.Wait()
}

func TestWithNoSandboxAServerHasOnlyItsVariablesAndAHomeThatEndsWithIt(t *testing.T) {
	t.Setenv("UNGRANTED", "a fake value")
	server, _ := standIn(t)
	p, err := Unsandboxed(t.Context(), server, Options{})
	must(t, err)
	lines, end := finish(t, p)
	if end.Status != sandboxscan.Exited || end.ExitCode != 7 || !slices.Contains(lines, "AS_SERVER=yes") || slices.Contains(lines, "UNGRANTED=a fake value") {
		t.Errorf("it %s after printing %q", end, lines)
	}
	home := lines[slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "HOME=") })]
	if _, err := os.Stat(strings.TrimPrefix(home, "HOME=")); err == nil {
		t.Errorf("%s is still there", home)
	}
}

func TestWithNoSandboxPinnedCodeRunsFromACheckedCopy(t *testing.T) {
	server, script := standIn(t)
	o := Options{Pinned: digest.Tree{script: digest.Of([]byte("vetted"))}}
	p, err := Unsandboxed(t.Context(), server, o)
	must(t, err)
	must(t, os.WriteFile(script, []byte("changed"), 0o644))
	if lines, _ := finish(t, p); !slices.Contains(lines, "vetted") {
		t.Errorf("it printed %q", lines)
	}
	if _, err := Unsandboxed(t.Context(), server, o); !strings.Contains(fmt.Sprint(err), "changed after it was checked") {
		t.Errorf("starting changed code gave %v", err)
	}
}

func TestAModuleRunsUntilItsContextEnds(t *testing.T) {
	program, err := Compile(t.Context(), wasmtest.Encode(wasmtest.Printing("ready", wasmtest.Forever()...)))
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, err := Module(ctx, program, policy.Server{Command: []string{"a.wasm"}, Memory: policy.DefaultMemory}, Options{}, nil)
	must(t, err)
	printed := make([]byte, len("ready"))
	_, err = io.ReadFull(p.Stdout, printed)
	must(t, err)
	cancel()
	if _, end := finish(t, p); string(printed) != "ready" || end.Status == sandboxscan.Exited {
		t.Errorf("it %s after printing %q", end, printed)
	}
}

func TestAServerMaySetItsHomeButNotAFixedVariable(t *testing.T) {
	server := policy.Server{Env: []sandboxscan.Variable{{Name: "HOME", Value: "/mine"}, {Name: "PATH", Value: "/mine/bin"}}}
	got := map[string]string{}
	for _, v := range environment(server, "/home/user", sandboxscan.Variable{Name: "PATH", Value: "/bin"}).Env {
		got[v.Name] = v.Value
	}
	if got["HOME"] != "/mine" || got["PATH"] != "/bin" {
		t.Errorf("got %v", got)
	}
}

func TestPinnedCodeIsMountedWholeUnlessThatWouldCoverAGrant(t *testing.T) {
	pinned := digest.Tree{"/app/a.js": "1", "/app/lib/b.js": "2", "/app/node_modules/dep/c.js": "3"}
	needs := mounts.Needs{Code: []mounts.Code{{Path: "/app"}}}
	for granted, want := range map[string][]string{
		"/elsewhere": {"/app"},
		"/app/data":  {"/app/a.js", "/app/lib", "/app/node_modules"},
		"/app":       {"/app/a.js", "/app/lib/b.js", "/app/node_modules"},
	} {
		if got := partsToShow(pinned, needs, []sandboxscan.Folder{{Path: granted}}); !slices.Equal(got, want) {
			t.Errorf("with %s granted, got %q, want %q", granted, got, want)
		}
	}
}

func TestAGrantThatIsMissingOrTooWideGetsAWarning(t *testing.T) {
	root := files.Real(t.TempDir())
	in := func(name string) string { return filepath.Join(root, name) }
	server := policy.Server{Env: []sandboxscan.Variable{{Name: "STORE", Value: in("store.json")}, {Name: "MODE", Value: "live"}}}
	needs := mounts.Needs{Folders: []string{in("notes")}, Code: []mounts.Code{{Path: in("app")}}}
	for _, c := range []struct {
		granted []sandboxscan.Folder
		want    []string
	}{
		{nil, []string{"an argument names the folder", "the variable STORE names a path"}},
		{[]sandboxscan.Folder{{Path: root}}, nil},
		{[]sandboxscan.Folder{{Path: root, Writable: true}}, []string{"its code is in a folder that it may write to", "the guard's own files"}},
	} {
		if got := warnings(server, needs, c.granted, Options{Hide: []string{in("guard.toml")}}); !slices.EqualFunc(got, c.want, strings.HasPrefix) {
			t.Errorf("with %v granted, got %q, want %q", c.granted, got, c.want)
		}
	}
}
