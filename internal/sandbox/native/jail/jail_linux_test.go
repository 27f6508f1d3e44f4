package jail_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// The tests of package dynamic check the isolation and the limits. These check what a Spec asks for.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shell(t *testing.T, script string) jail.Spec {
	jailtest.Need(t)
	needs, err := mounts.Of(mounts.Command{Program: "/bin/sh"})
	must(t, err)
	return jail.Spec{
		Args: []string{needs.Program, "-c", script}, Env: []string{"PATH=" + needs.Path}, View: needs.View,
		Dir: "/home/user", Home: "/home/user", Scratch: []string{"/home/user"}, Memory: 256 << 20, FileSpace: 1 << 20, Output: 1 << 16,
	}
}

func start(t *testing.T, spec jail.Spec) *jail.Process {
	p, err := jail.Start(spec)
	must(t, err)
	t.Cleanup(func() {
		p.Stop()
		_, _ = p.Wait()
		p.Network.Close()
		for _, stream := range []*os.File{p.Stdin, p.Stdout, p.Stderr} {
			stream.Close()
		}
	})
	return p
}

func finish(t *testing.T, p *jail.Process) (string, jail.Outcome) {
	stdout, err := io.ReadAll(p.Stdout)
	must(t, err)
	outcome, err := p.Wait()
	must(t, err)
	return string(stdout), outcome
}

func TestTheOutcomeHasTheSecretsOpenedAndTheFilesLeft(t *testing.T) {
	spec := shell(t, "cat second plain first; rm plain; printf kept >new; exit 3")
	for _, name := range []string{"first", "unread", "second", "plain"} {
		spec.Files = append(spec.Files, sandboxscan.File{Path: "/home/user/" + name, Content: []byte(name + " "), Secret: name != "plain"})
	}
	stdout, got := finish(t, start(t, spec))
	want := jail.Outcome{
		End:    sandboxscan.Ending{Status: sandboxscan.Exited, ExitCode: 3},
		Opened: []string{"/home/user/first", "/home/user/second"}, RanShell: true,
		Changes: []jail.Change{{Call: jail.Write, Path: "/home/user/new", Data: []byte("kept")}, {Call: jail.Remove, Path: "/home/user/plain"}},
		Left:    []sandboxscan.File{{Path: "/home/user/new", Content: []byte("kept")}},
	}
	if stdout != "second plain first " || !reflect.DeepEqual(got, want) {
		t.Errorf("it printed %q, and the outcome is %+v", stdout, got)
	}
}

func TestGrantedFoldersAreRealExceptForHiddenPaths(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.Mkdir(root+"/fixed", 0o755))
	must(t, os.WriteFile(root+"/hidden", []byte("secret "), 0o644))
	must(t, os.WriteFile(root+"/fixed/file", []byte("shown "), 0o644))
	spec := shell(t, "cat hidden fixed/file; echo x >fixed/file || printf refused; printf made >new")
	spec.Dir, spec.Hide = root, []string{root + "/hidden"}
	spec.Folders = []sandboxscan.Folder{{Path: root + "/fixed"}, {Path: root, Writable: true}}
	stdout, _ := finish(t, start(t, spec))
	if made, err := os.ReadFile(root + "/new"); stdout != "shown refused" || string(made) != "made" {
		t.Errorf("it printed %q, and wrote %q (%v)", stdout, made, err)
	}
}

func TestTerminateSignalsAndStopCloses(t *testing.T) {
	p := start(t, shell(t, "read line"))
	p.Terminate()
	if _, got := finish(t, p); got.End.Trap != "killed by SIGTERM" {
		t.Errorf("after Terminate it %s", got.End)
	}
	p = start(t, shell(t, "read line"))
	p.Stop()
	if _, got := finish(t, p); got.End.Status != sandboxscan.Closed {
		t.Errorf("after Stop it %s", got.End)
	}
}

func TestAFailureToStartNamesItsCause(t *testing.T) {
	noProgram, noFile := shell(t, ""), shell(t, "")
	noProgram.Args = []string{"/absent"}
	noFile.View.Copies = append(noFile.View.Copies, "/absent")
	for want, spec := range map[string]jail.Spec{"/absent does not start in the sandbox": noProgram, "a file cannot be shown to the server": noFile} {
		if _, err := jail.Start(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChangesAreOnlyWhatIsNew(t *testing.T) {
	spec := shell(t, `echo two >>log; printf 'b\nc\n' >edited; cp same copy; cp copy same; chmod +x same; mv copy /dev/shm/moved
		ln -s /etc/passwd link; mkdir -m 700 own; printf x >own/key; mkdir __pycache__; printf y >__pycache__/a.pyc`)
	for name, content := range map[string]string{"log": "one\n", "edited": "a\nb\n", "same": "same", "untouched": "z"} {
		spec.Files = append(spec.Files, sandboxscan.File{Path: "/home/user/" + name, Content: []byte(content)})
	}
	_, outcome := finish(t, start(t, spec))
	var changes, left []string
	for _, c := range outcome.Changes {
		changes = append(changes, fmt.Sprintf("%s %s %q %t", c.Call, strings.TrimPrefix(c.Path, "/home/user/"), c.Data, c.Private))
	}
	for _, f := range outcome.Left {
		left = append(left, fmt.Sprintf("%s %q %t", filepath.Base(f.Path), f.Content, f.Private))
	}
	slices.Sort(changes)
	slices.Sort(left)
	if want := []string{
		`chmod same "" false`, `mkdir __pycache__ "" false`, `mkdir own "" true`, `symlink link "/etc/passwd" false`, `write /dev/shm/moved "same" false`,
		`write __pycache__/a.pyc "y" false`, `write edited "c\n" false`, `write log "two\n" false`, `write own/key "x" true`,
	}; !slices.Equal(changes, want) {
		t.Errorf("the changes are %q", changes)
	}
	if want := []string{`edited "b\nc\n" false`, `key "x" true`, `log "one\ntwo\n" false`}; !slices.Equal(left, want) {
		t.Errorf("it left %q", left)
	}
}

func TestWritingMoreThanIsKeptStopsTheRun(t *testing.T) {
	for _, script := range []string{
		"head -c 100000 /dev/zero >big", "truncate -s 1T sparse", "for i in $(seq 1000); do : >$i; done",
		"for i in $(seq 25); do mkdir " + strings.Repeat("d", 200) + "; cd -P d*; done",
	} {
		if _, got := finish(t, start(t, shell(t, script))); got.End.Limit != sandboxscan.LimitOutput || len(got.Changes) == 0 {
			t.Errorf("after %.40q it %s, with %d changes", script, got.End, len(got.Changes))
		}
	}
}

func TestOverlaysAreReportedOnlyIfEveryFolderHasOne(t *testing.T) {
	spec := shell(t, "")
	spec.Layer = &jail.Layer{}
	if !slices.Contains(start(t, spec).Isolation, "overlay") {
		wasmtest.Lacks(t, "needs a kernel that allows overlays here")
	}
	many := t.TempDir()
	for i := range 250 {
		spec.View.Binds = append(spec.View.Binds, filepath.Join(many, strconv.Itoa(i)))
		must(t, os.Mkdir(filepath.Join(many, strconv.Itoa(i)), 0o755))
	}
	for _, spec := range []jail.Spec{spec, shell(t, "")} {
		if got := start(t, spec).Isolation; slices.Contains(got, "overlay") {
			t.Errorf("with %d mounts, its isolation is %s", len(spec.View.Binds), got)
		}
	}
}
