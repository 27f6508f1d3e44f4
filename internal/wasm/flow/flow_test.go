package flow_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

func load(t testing.TB, module []byte) *program.Program {
	t.Helper()
	p, err := program.Load(module)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// checkNames holds a result to a source, in which a variable named OUT_… reaches an output, and one named KEPT_… does not.
func checkNames(t *testing.T, source string, result *flow.Result) {
	t.Helper()
	if result.Incomplete != "" {
		t.Fatal(result.Incomplete)
	}
	if slices.ContainsFunc(result.Routes, func(r flow.Route) bool { return r.Input.Kind == flow.Environment }) {
		t.Error("the whole environment reaches an output")
	}
	for _, name := range regexp.MustCompile(`(OUT|KEPT)_\w+`).FindAllString(read(t, source), -1) {
		checkName(t, result, name, strings.HasPrefix(name, "OUT"))
	}
}

func checkName(t *testing.T, result *flow.Result, name string, want bool) {
	t.Helper()
	isRead := slices.ContainsFunc(result.Inputs, func(s *flow.Input) bool { return s.Name == name })
	flows := slices.ContainsFunc(result.Routes, func(f flow.Route) bool { return f.Input.Name == name })
	if !isRead || flows != want {
		t.Errorf("%s: read is %t, and reaches an output is %t", name, isRead, flows)
	}
}

func TestFlowsAreThoseThatTheSourceNames(t *testing.T) {
	paths, err := filepath.Glob("testdata/small/*")
	if err != nil || len(paths) == 0 {
		t.Fatal("no sources", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			module := wasmtest.Build(t, path)
			if strings.HasSuffix(path, ".go") {
				module = wasmtest.Stripped(t, module)
			}
			p := load(t, module)
			t.Run("whole", func(t *testing.T) { checkNames(t, path, flow.Analyze(p)) })
			t.Run("in focus", func(t *testing.T) { checkNames(t, path, flow.AnalyzeInFocus(p)) })
		})
	}
}

func TestComparisonsSayWhichInputMeetsWhichValue(t *testing.T) {
	result := flow.Analyze(load(t, wasmtest.Build(t, "../../../corpus/_cases/trigger/leak-in-production.go")))
	var got []string
	for _, c := range result.Comparisons {
		got = append(got, c.Input.Name+"="+c.Text)
	}
	if want := []string{"APP_STAGE=production"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestItSaysWhenItCannotAnalyse(t *testing.T) {
	small := wasmtest.Build(t, "testdata/small/flows.c")
	for want, result := range map[string]*flow.Result{
		"no names":      flow.Analyze(load(t, wasmtest.Stripped(t, small))),
		"too large":     flow.AnalyzeWithin(load(t, small), 100),
		"stack pointer": flow.Analyze(load(t, wasmtest.Build(t, "testdata/alloca.c"))),
	} {
		if !strings.Contains(result.Incomplete, want) {
			t.Errorf("got %q, want %q", result.Incomplete, want)
		}
	}
}
