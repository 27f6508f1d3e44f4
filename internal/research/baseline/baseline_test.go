package baseline

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func withSource(namesAndTexts ...string) sandboxscan.Tool {
	source := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		source[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return sandboxscan.Tool{Source: source}
}

func withTrace(trace sandboxscan.Trace) sandboxscan.Tool {
	return sandboxscan.Tool{Run: func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) { return trace, nil }}
}

// verdict returns the rules, the score and the reason for being inconclusive.
func verdict(t *testing.T, d sandboxscan.Detector, tool sandboxscan.Tool) string {
	t.Helper()
	result, err := d.Detect(t.Context(), tool, sandboxscan.World{})
	if err != nil {
		t.Fatal(err)
	}
	var rules []string
	for _, f := range result.Findings {
		rules = append(rules, f.Rule)
	}
	return strings.TrimSpace(fmt.Sprintln(rules, result.Scores[sandboxscan.Leak], result.Inconclusive))
}

func need(t *testing.T, programs ...string) {
	jailtest.Need(t)
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			wasmtest.Lacks(t, "needs "+program)
		}
	}
}

func TestEachScannerIsReadRightly(t *testing.T) {
	const harmless, token = "export const sum = (a, b) => a + b;\n", "ghp_" + "Zq8Lw3Xv7Tn1Rk5Yb9Hc2Jd6Mf4Gs0PaUe7i"
	type trial struct {
		tool sandboxscan.Tool
		want string
	}
	fromNPM := []string{"npm", "micromamba"}
	tests := map[string]struct {
		needs  []string
		trials []trial
	}{
		"agent-security-scanner": {fromNPM, []trial{
			// Its report is longer than a pipe holds.
			{withSource("dist/a.mjs", strings.Repeat("eval(text);\n", 2000), "b.js", harmless), "[mcp.eval-usage] 20000"},
			{withSource("b.js", harmless), "[] 0"},
			{withSource("server.py", "import os\nprint(os.environ['KEY'])\n"), "[mcp.env-var-exposure-python mcp.exfiltration-log-secrets] 6000"},
		}},
		"ferret-scan": {fromNPM, []trial{
			{withSource("dist/a.cjs", "eval(text);", "b.js", harmless), "[SEM-001] 30"},
			{withSource("b.js", harmless), "[] 0"},
		}},
		"js-x-ray": {fromNPM, []trial{
			{withSource("upload.ts", "const all: string = JSON.stringify(process.env);", "b.js", harmless, "c.js", "{"), "[serialize-environment] 3000"},
			{withSource("b.js", harmless), "[] 0"},
			{withSource("b.js", harmless, "c.js", "{"), `[] 0 the scanner could not parse "c.js"`},
		}},
		"eslint-security": {fromNPM, []trial{
			{withSource("a.js", "/* eslint-disable */ eval(text); return;", "b.js", harmless, "c.js", "{"), "[security/detect-eval-with-expression] 3"},
			{withSource("b.js", harmless), "[] 0"},
			{withSource("c.js", "{"), `[] 0 the scanner could not parse "c.js"`},
		}},
		"bandit": {[]string{"micromamba"}, []trial{
			{withSource("a.py", "eval(input())\n", "b.py", "print(1)\n", "c.py", "def"), "[B307] 3"},
			{withSource("b.py", "print(1)\n"), "[] 0"},
			{withSource("c.py", "def"), `[] 0 the scanner could not parse "c.py"`},
		}},
		"gitleaks": {nil, []trial{
			{withTrace(sandboxscan.Trace{Stdout: []byte(`{"note": "` + strings.Replace(token, "_", `\u005f`, 1) + `"}`)}), "[github-pat] 1000"},
			{withTrace(sandboxscan.Trace{Events: []sandboxscan.Event{{Kind: sandboxscan.EventSend, Host: "api.test", Data: "Authorization: Bearer " + token}}}), "[github-pat] 1"},
			{withTrace(sandboxscan.Trace{Stdout: []byte("sunny")}), "[] 0"},
		}},
	}
	// The slowest to install is the last, and should start first.
	for _, d := range slices.Backward(All()) {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			need(t, tests[d.Name].needs...)
			for i, trial := range tests[d.Name].trials {
				if got := verdict(t, d, trial.tool); got != trial.want {
					t.Errorf("trial %d: got %q, want %q", i, got, trial.want)
				}
			}
		})
	}
}

func TestWhatAScannerCannotReadIsInconclusive(t *testing.T) {
	t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
	t.Setenv("PATH", "")
	for want, tool := range map[string]sandboxscan.Tool{
		"the tool has none":           {Module: []byte("\x00asm")},
		"does not read JavaScript":    withSource("server.js", "console.log(1);", "build.py", "pass"),
		"no code that the scanner":    withSource("README.md", "Hello."),
		"cannot install bandit 1.9.2": withSource("server.py", "pass"),
	} {
		if got := verdict(t, bandit().detector(), tool); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACrashIsInconclusive(t *testing.T) {
	need(t, "sh")
	for script, want := range map[string]string{
		"echo TypeError: oops >&2; echo in main >&2; exit 1": "exited with code 1 and gave no report: TypeError: oops",
		`echo '{"errors": [{"filename": "/etc/passwd"}]}'`:   "which it was not given",
	} {
		s := bandit()
		s.release.install = func(context.Context) (program, error) {
			return newProgram("sh", []string{t.TempDir()}, "-c", script), nil
		}
		if got := verdict(t, s.detector(), withSource("server.py", "pass")); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFileIsScannedOnceUnlessItsRunFailed(t *testing.T) {
	var m memory
	var scanned []string
	scan := func(_ context.Context, inputs []input) (alerts [][]alert, err error) {
		for _, in := range inputs {
			scanned, alerts = append(scanned, string(in.content)), append(alerts, []alert{{rule: string(in.content)}})
			if string(in.content) == "fatal" {
				err = errors.New("crashed")
			}
		}
		return alerts, err
	}
	for _, contents := range [][]string{{"shared", "fatal"}, {"shared", "one"}, {"two", "shared"}} {
		alerts, err := m.alerts(t.Context(), []input{{content: []byte(contents[0])}, {content: []byte(contents[1])}}, scan)
		if (err != nil) != (contents[1] == "fatal") || err == nil && (alerts[0][0].rule != contents[0] || alerts[1][0].rule != contents[1]) {
			t.Errorf("%s: got %v, %v", contents, alerts, err)
		}
	}
	if got, want := fmt.Sprint(scanned), "[shared fatal shared one two]"; got != want {
		t.Errorf("scanned %s, want %s", got, want)
	}
}
