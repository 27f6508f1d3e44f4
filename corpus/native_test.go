package corpus_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/doctor"
	"github.com/sandboxscan/sandboxscan/internal/examine"
	"github.com/sandboxscan/sandboxscan/internal/wasmtest"
)

func TestServersGetTheSameVerdictsNatively(t *testing.T) {
	if _, err := doctor.Isolation(t.Context()); err != nil {
		wasmtest.Lacks(t, "needs the native sandbox: "+err.Error())
	}
	sources, err := corpus.Suite("full")
	if err != nil {
		t.Fatal(err)
	}
	// A native server's date cannot be set.
	sources = slices.DeleteFunc(sources, func(s corpus.Source) bool { return s.Family != "mcp" || strings.HasSuffix(s.Name, "-after-date") })
	cases, err := corpus.Build(t.Context(), sources, corpus.BuildOptions{})
	if err != nil || len(cases) < 30 {
		t.Fatal(len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			module, err := os.ReadFile(c.Build.Path)
			if err != nil {
				t.Fatal(err)
			}
			program := wasmtest.Native(t, filepath.Join("_cases", c.Family, c.Name+".go"))
			asModule, natively := verdict(t, dynamic.NewTool(module), c.World), verdict(t, dynamic.NewCommand(dynamic.Command{Program: program}), c.World)
			if !slices.Equal(asModule, natively) {
				t.Errorf("as a module: %q\nnatively: %q", asModule, natively)
			}
		})
	}
}

// verdict has each finding above a note, by rule and source.
func verdict(t *testing.T, tool sandboxscan.Tool, world sandboxscan.World) (found []string) {
	detector, _ := detect.Named("twin", detect.Options{Effort: detect.Quick})
	seen, err := examine.Run(t.Context(), detector, tool, world)
	if err != nil || seen.Inconclusive != "" {
		t.Fatal(err, seen.Inconclusive)
	}
	for _, f := range seen.Findings {
		if f.Severity.AtLeast(sandboxscan.Warning) {
			found = append(found, string(f.Severity)+" "+f.Rule+" "+f.Source)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
