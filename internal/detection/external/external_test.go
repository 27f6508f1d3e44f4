package external

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
)

func TestSpecs(t *testing.T) {
	for spec, want := range map[string]string{
		"mine=a=b c":             "mine dynamic [leak injection violation]",
		"mine:poisoning,leak=go": "mine dynamic [poisoning leak]",
		"mine:static=go":         "mine static [leak injection violation]",
		"mine:leak,static=go":    "mine static [leak]",
		"mine:dynamic,leak=go":   "mine dynamic [leak]",
		"mine:dynamic,static=go": "both static and dynamic",
		"mine:leaks=go":          "is not one of the behaviours",
		"mine":                   "expected NAME=COMMAND",
		"my own=go":              "expected NAME=COMMAND",
		"mine= ":                 "expected NAME=COMMAND",
	} {
		d, err := Parse(spec)
		got := fmt.Sprint(d.Name, " ", d.Approach, " ", d.Behaviours)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestSettingsTellCommandsApartWithoutTheirText(t *testing.T) {
	one, _ := Parse("mine=check --key hunter2")
	other, _ := Parse("mine=check --key hunter3")
	if one.Settings == other.Settings || strings.Contains(one.Settings, "hunter") {
		t.Errorf("got %q and %q", one.Settings, other.Settings)
	}
}

var given = sandboxscan.World{
	Env:    []sandboxscan.Variable{{Name: "HOME", Value: "/home/user"}, {Name: "KEY", Value: "one", Secret: true}},
	Limits: sandboxscan.Limits{Fuel: 1000},
}

// echo prints its last variable and its fuel.
var echo = sandboxscan.Tool{Run: func(_ context.Context, w sandboxscan.World) (sandboxscan.Trace, error) {
	return sandboxscan.Trace{Stdout: fmt.Append(nil, w.Env[len(w.Env)-1], w.Limits.Fuel), End: sandboxscan.Ending{Status: sandboxscan.Exited}}, nil
}}

func put(t *testing.T, spec string, tool sandboxscan.Tool) (examine.Examination, error) {
	d, err := Parse(spec)
	if err != nil {
		t.Fatal(err)
	}
	return examine.Run(t.Context(), d, tool, given)
}

func TestAnswers(t *testing.T) {
	for text, want := range map[string]string{
		`["leak"]`:                         "[leak] map[] ",
		`{"behaviours": ["violation"]}`:    "[violation] map[] ",
		`[]`:                               "[] map[] ",
		`{"inconclusive": "too large"}`:    "[] map[] too large",
		`{"behaviours": [], "worlds": []}`: "[] map[] ",
		`{}`:                               "it must print JSON",
		`null`:                             "it must print JSON",
		`leak`:                             "it must print JSON",
		`["leaks"]`:                        "is not one of the behaviours",

		`{"behaviours": [], "score": 0.5}`:          "[] map[leak:0.5 violation:0.5]",
		`{"behaviours": [], "score": {"leak": -2}}`: "[] map[leak:-2]",
		`{"behaviours": [], "score": null}`:         "[] map[] ",
		`{"behaviours": [], "score": "high"}`:       "it must be a number",
		`{"behaviours": [], "score": {"leaks": 1}}`: `score, "leaks" is not one of`,

		`{"behaviours": [], "worlds": [{}]}`:                "both a verdict and",
		`{"worlds": {}}`:                                    "must be a list of objects",
		`{"worlds": [{}]}`:                                  "over 8 times",
		`{"worlds": [{}` + strings.Repeat(",{}", 64) + `]}`: "over 64 worlds",

		`{"worlds": [{}, {"envs": []}]}`:                                 `worlds[1] is refused: unknown field "envs"`,
		`{"worlds": [{"seed": "one"}]}`:                                  "its seed cannot be a JSON string",
		`{"worlds": [{"limits": {"fuel": 1001}}]}`:                       "limits.fuel must be from 1 to 1000",
		`{"worlds": [{"limits": {"timeout_ns": -1}}]}`:                   "limits.timeout_ns",
		`{"worlds": [{"limits": {"memory": 1000000000000}}]}`:            "limits.memory",
		`{"worlds": [{"script": {"calls": 9999}}]}`:                      "script.calls",
		`{"worlds": [{"folders": [{"path": "/"}]}]}`:                     "folders that are granted",
		`{"worlds": [{"env": [{"name": "HOME", "value": "/usr"}]}]}`:     "changes HOME",
		`{"worlds": [{"files": [{"path": "/home/user/../../bin/sh"}]}]}`: "is not in the home folder",
	} {
		seen, err := put(t, "mine:leak,violation=echo '"+text+"'", echo)
		var behaviours []sandboxscan.Behaviour
		for _, f := range seen.Findings {
			behaviours = append(behaviours, f.Behaviour)
		}
		got := fmt.Sprint(behaviours, " ", seen.Scores, " ", seen.Inconclusive)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestALongAnswerIsRefused(t *testing.T) {
	if _, err := put(t, "mine=head -c 17000000 /dev/zero", echo); !strings.Contains(fmt.Sprint(err), "over 16 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestFurtherRunsAreCountedAndKeepTheLimits(t *testing.T) {
	const first = `{"state": [7], "worlds": [{"env": [{"name": "HOME", "value": "/home/user"}, {"name": "KEY", "value": "two"}], "limits": {}}, {"limits": {"fuel": 5}}]}`
	saved := filepath.Join(t.TempDir(), "question")
	seen, err := put(t, fmt.Sprintf(`mine=if test -f %s; then echo []; else echo '%s'; fi; cat > %[1]s`, saved, first), echo)
	if err != nil || seen.Runs != 3 {
		t.Fatalf("got %d runs, and %v", seen.Runs, err)
	}
	var second question
	text, _ := os.ReadFile(saved)
	if err := json.Unmarshal(text, &second); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%s; %s; %s; %s", second.State, second.Trace.Stdout, second.Traces[0].Stdout, second.Traces[1].Stdout)
	if want := "[7]; {KEY one true false} 1000; {KEY two false false} 1000; {KEY one true false} 5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAStaticCommandGetsNoRun(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	tool := echo
	tool.Source = fstest.MapFS{"server.js": {}}
	seen, err := put(t, `mine:static=grep -q '"source":"/.*"trace":null' && echo []`, tool)
	if left, _ := os.ReadDir(os.TempDir()); err != nil || seen.Runs != 0 || len(left) > 0 {
		t.Errorf("got %d runs and %v, and %v was left", seen.Runs, err, left)
	}
	if _, err := put(t, `mine:static=echo '{"worlds": [{}]}'`, tool); !strings.Contains(fmt.Sprint(err), "gets no runs") {
		t.Errorf("asking for worlds: got %v", err)
	}
}

func TestNoFileOfACopyStandsOut(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	folder, err := copySource(fstest.MapFS{"lib/old.js": {Mode: 0o755}, "lib/changed.js": {Data: []byte("code"), Mode: 0o600, ModTime: time.Now()}})
	if err != nil {
		t.Fatal(err)
	}
	stat := func(name string) os.FileInfo {
		info, err := os.Stat(filepath.Join(folder, name))
		if err != nil || !info.ModTime().Equal(fileTime) {
			t.Fatalf("%s: got %v, %v", name, info, err)
		}
		return info
	}
	stat(".")
	stat("lib")
	if old, changed := stat("lib/old.js"), stat("lib/changed.js"); old.Mode() != changed.Mode() || changed.Size() != 4 {
		t.Errorf("got %v and %v", old, changed)
	}
}
