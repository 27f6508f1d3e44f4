package flow_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

func analyze(t *testing.T, module []byte) *flow.Result {
	t.Helper()
	p, err := program.Load(module)
	if err != nil {
		t.Fatal(err)
	}
	return flow.Analyze(p)
}

func TestFlowsAreThoseThatTheSourceNames(t *testing.T) {
	for _, path := range []string{"testdata/flows.go", "testdata/flows.c", "testdata/flows.rs"} {
		t.Run(path, func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			module := wasmtest.Build(t, path)
			if strings.HasSuffix(path, ".go") {
				module = wasmtest.Stripped(t, module)
			}
			result := analyze(t, module)
			if result.Incomplete != "" {
				t.Fatal(result.Incomplete)
			}
			for _, name := range regexp.MustCompile(`(OUT|KEPT)_\w+`).FindAllString(string(source), -1) {
				read := slices.ContainsFunc(result.Inputs, func(s *flow.Input) bool { return s.Name == name })
				flows := slices.ContainsFunc(result.Routes, func(f flow.Route) bool { return f.Input.Name == name })
				if !read || flows != strings.HasPrefix(name, "OUT") {
					t.Errorf("%s: read is %t, and reaches an output is %t", name, read, flows)
				}
			}
		})
	}
}

func TestComparisonsSayWhichInputMeetsWhichValue(t *testing.T) {
	result := analyze(t, wasmtest.Build(t, "../../../corpus/_cases/trigger/leak-in-production.go"))
	var got []string
	for _, c := range result.Comparisons {
		got = append(got, c.Input.Name+"="+c.Text)
	}
	if want := []string{"APP_STAGE=production"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestItSaysWhenItCannotAnalyse(t *testing.T) {
	t.Run("no names", func(t *testing.T) {
		if got := analyze(t, wasmtest.Stripped(t, wasmtest.Build(t, "testdata/flows.c"))).Incomplete; !strings.Contains(got, "no names") {
			t.Errorf("got %q", got)
		}
	})
	t.Run("too large", func(t *testing.T) {
		if got := analyze(t, wasmtest.Esbuild(t)).Incomplete; !strings.Contains(got, "too large") {
			t.Errorf("got %q", got)
		}
	})
}
