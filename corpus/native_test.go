package corpus_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/sync/errgroup"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
)

// The verdicts under WASI are those in results/, which CI holds to a fresh run.
func TestServersGetTheSameVerdictsNatively(t *testing.T) {
	jailtest.Need(t)
	var stored bench.Report
	if content, err := os.ReadFile("../results/bench.json"); err != nil || json.Unmarshal(content, &stored) != nil {
		t.Fatal("the stored results cannot be read:", err)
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
	programs, detector := buildNatively(t, cases), detect.Default(detect.Options{})
	var scans errgroup.Group
	scans.SetLimit(6) // since they mostly wait
	for _, c := range cases {
		want := stored.Cases[slices.IndexFunc(stored.Cases, func(old bench.CaseResult) bool { return old.Name == c.Name })].Flagged[detector.Name]
		scans.Go(func() error {
			seen, err := examine.Run(t.Context(), detector, dynamic.NewCommand(dynamic.Command{Program: filepath.Join(programs, c.Name)}), c.World)
			got := slices.DeleteFunc(sandboxscan.Behaviours(), func(b sandboxscan.Behaviour) bool {
				return !slices.ContainsFunc(seen.Findings, func(f sandboxscan.Finding) bool { return f.Behaviour == b && f.Severity.AtLeast(sandboxscan.Warning) })
			})
			if !slices.Equal(got, want) || seen.Inconclusive != "" {
				t.Errorf("%s is %v as a module, and natively %v %s", c.Name, want, got, seen.Inconclusive)
			}
			return err
		})
	}
	if err := scans.Wait(); err != nil {
		t.Error(err)
	}
}

// buildNatively returns a folder that has each case's program under its name.
func buildNatively(t *testing.T, cases []sandboxscan.Case) string {
	work := t.TempDir()
	module := fstest.MapFS{"go.mod": {Data: []byte("module cases\n\ngo 1.26\n")}}
	for _, c := range cases {
		code, err := os.ReadFile(filepath.Join("_cases", c.Family, c.Name+".go"))
		if err != nil {
			t.Fatal(err)
		}
		module[c.Name+"/main.go"] = &fstest.MapFile{Data: code}
	}
	if err := os.CopyFS(work, module); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-buildvcs=false", "-o", "out/", "./...")
	cmd.Dir, cmd.Env = work, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(work, "out")
}
