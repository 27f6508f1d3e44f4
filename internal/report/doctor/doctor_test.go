package doctor_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/report/doctor"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
)

func checkNamed(t *testing.T, report doctor.Report, name string) doctor.Check {
	t.Helper()
	i := slices.IndexFunc(report.Checks, func(c doctor.Check) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("there is no check %s in %+v", name, report.Checks)
	}
	return report.Checks[i]
}

func TestAMissingProgramComesWithWhatToInstall(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("SANDBOXSCAN_PYTHON", "")
	report := doctor.Examine(t.Context())
	for name, advice := range map[string]string{
		"npm": "install Node.js", "go": "install Go", "c": "clang", "rust": "rustup", "node": "install", "python": "install", "uv": "install uv",
	} {
		if c := checkNamed(t, report, name); c.OK || !strings.Contains(c.Detail, advice) {
			t.Errorf("with an empty PATH: %+v", c)
		}
	}
}

func TestOneFailedCheckDoesNotStopTheNext(t *testing.T) {
	folder := t.TempDir()
	npm := filepath.Join(folder, "npm")
	if runtime.GOOS == "windows" {
		npm += ".cmd"
	}
	if err := os.WriteFile(npm, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	report := doctor.Examine(t.Context())
	if c := checkNamed(t, report, "isolation"); c.OK {
		t.Errorf("with no program to try the sandbox on: %+v", c)
	}
	if c := checkNamed(t, report, "npm"); !c.OK || c.Detail != npm {
		t.Errorf("got %+v, want the path %s", c, npm)
	}
}

func TestIsolationNamesItsMeasures(t *testing.T) {
	jailtest.Need(t)
	measures, err := doctor.Isolation(t.Context())
	if err != nil || !strings.Contains(measures, "seccomp") {
		t.Errorf("got %q, and error %v", measures, err)
	}
}

func TestEachCheckIsOneLineWhateverAProgramPrinted(t *testing.T) {
	report := doctor.Report{Checks: []doctor.Check{
		{Name: "go", For: "bench", OK: true, Detail: "go1.26"},
		{Name: "rust", For: "some cases", Detail: "broken\nyes \x1b[0m"},
	}}
	var out strings.Builder
	if err := report.Write(&out); err != nil {
		t.Fatal(err)
	}
	const want = `yes  go         for bench: go1.26
NO   rust       for some cases: broken\nyes \x1b[0m
`
	if out.String() != want {
		t.Errorf("got:\n%swant:\n%s", out.String(), want)
	}
}
