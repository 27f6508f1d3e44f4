package learn_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/learn"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

const host, subject = "api.acme.test", "tool search"

var mark = replies.Mark("reply:" + host)

// A program is a client of an API, in JavaScript or Python.
type program struct {
	t                         *testing.T
	interpreter, client, path string
}

func newProgram(t *testing.T, name, code string) program {
	p := program{t, cmp.Or(os.Getenv("SANDBOXSCAN_PYTHON"), "python3"), "testdata/client.py", filepath.Join(t.TempDir(), "code"+filepath.Ext(name))}
	if filepath.Ext(name) == ".cjs" {
		p.interpreter, p.client = "node", "testdata/client.cjs"
		code = "module.exports = async (get, base) => {\n" + code + "\n};"
	}
	_, err := exec.LookPath(p.interpreter)
	switch {
	case err != nil:
		wasmtest.Lacks(t, "needs "+p.interpreter)
	case strings.Contains(code, "zod") && os.Getenv("SANDBOXSCAN_NPM") == "":
		wasmtest.Lacks(t, "needs SANDBOXSCAN_NPM")
	case strings.Contains(code, "pydantic") && os.Getenv("SANDBOXSCAN_PYTHON") == "":
		wasmtest.Lacks(t, "needs SANDBOXSCAN_PYTHON")
	}
	err = os.WriteFile(p.path, []byte(code), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// run runs it once, with the probe in a folder or with none.
func (p program) run(probe string, answer func(replies.Request) sandboxscan.Reply) (output string, reports []byte, worked bool) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := answer(replies.Request{Subject: subject, Method: r.Method, Host: host, Path: r.URL.Path, Header: r.Header})
		w.WriteHeader(reply.Status)
		_, _ = w.Write(reply.Body)
	}))
	defer server.Close()
	var stderr bytes.Buffer
	command := exec.Command(p.interpreter, p.client, server.URL, p.path, probe)
	command.Env = []string{"PYTHONDONTWRITEBYTECODE=1", "NODE_PATH=" + filepath.Join(os.Getenv("SANDBOXSCAN_NPM"), "node_modules")}
	command.Stderr = &stderr
	stdout, err := command.Output()
	return strings.TrimSpace(string(stdout)), stderr.Bytes(), err == nil
}

func (p program) learn() (l *learn.Learner, tries int) {
	probe, err := filepath.Abs("../../sandbox/native/probe")
	if err != nil {
		p.t.Fatal(err)
	}
	l = learn.New()
	for again := true; again; tries++ {
		output, reports, worked := p.run(probe, l.Answer)
		for line := range bytes.Lines(reports) {
			var head struct{ Kind string }
			_ = json.Unmarshal(line, &head)
			l.Hear(head.Kind, line)
		}
		again = l.Judge(subject, worked, output)
		p.t.Logf("try %d: %.200q", tries+1, output)
	}
	return l, tries
}

// plain runs it with no probe, and returns its output.
func (p program) plain(learned []sandboxscan.Reply) string {
	output, _, worked := p.run("", func(request replies.Request) sandboxscan.Reply {
		reply, _ := replies.Find(append(learned, replies.Empty()), request)
		p.t.Logf("%s: %s", request.Path, reply.Body)
		return reply
	})
	if !worked {
		p.t.Errorf("it failed: %s", output)
	}
	return output
}

func TestProgramsWorkOnWhatWasLearned(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/programs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			first, _, _ := strings.Cut(string(file.Data), "\n")
			_, want, _ := strings.Cut(first, "want ")
			p := newProgram(t, file.Name, string(file.Data))
			l, _ := p.learn()
			output := p.plain(l.Replies())
			if !regexp.MustCompile(strings.ReplaceAll(want, "MARK", mark)).MatchString(output) {
				t.Errorf("it printed %q, want %s", output, want)
			}
		})
	}
}
