package flow_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
)

// plantedGofmt returns gofmt with testdata/planted.go called from the middle of it.
func plantedGofmt(t *testing.T) []byte {
	t.Helper()
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "cmd/gofmt").Output()
	if err != nil {
		t.Fatal(err)
	}
	folder := strings.TrimSpace(string(listed))
	source := regexp.MustCompile(`(?m)^func processFile\(.*\{$`).ReplaceAllString(read(t, filepath.Join(folder, "gofmt.go")), "$0 filename = plant(filename, r)")
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(folder, "gofmt.go"):   write(t, source),
		filepath.Join(folder, "planted.go"): write(t, read(t, "testdata/planted.go")),
	}})
	if err != nil {
		t.Fatal(err)
	}
	return wasmtest.GoModule(t, "-overlay", write(t, string(overlay)), "cmd/gofmt")
}

func write(t *testing.T, content string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLeaksPlantedInLargeProgramsAreFound(t *testing.T) {
	for source, build := range map[string]func(*testing.T) []byte{
		"testdata/planted.go":     plantedGofmt,
		"testdata/server/main.go": func(t *testing.T) []byte { return wasmtest.GoModule(t, "./testdata/server") },
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			result := flow.Analyze(load(t, build(t)))
			if !result.Partial {
				t.Error("it was followed whole, so it is not large")
			}
			checkNames(t, source, result)
		})
	}
}

func TestItFinishesOnEsbuild(t *testing.T) {
	t.Parallel()
	result := flow.Analyze(load(t, wasmtest.Esbuild(t)))
	if result.Incomplete != "" {
		t.Fatal(result.Incomplete)
	}
	// It quotes its search path in errors, and only tests the other two.
	for name, want := range map[string]bool{"NODE_PATH": true, "NO_COLOR": false, "npm_config_user_agent": false} {
		checkName(t, result, name, want)
	}
	if !slices.ContainsFunc(result.Routes, func(r flow.Route) bool { return r.Input.Kind == flow.File && r.Input.Asked }) {
		t.Error("the files that it is asked to bundle reach no output")
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, module := range []struct {
		name string
		get  func(testing.TB) []byte
	}{{"gofmt", wasmtest.Gofmt}, {"sdk", wasmtest.SDKModule}, {"esbuild", wasmtest.Esbuild}} {
		b.Run(module.name, func(b *testing.B) {
			p, result := load(b, module.get(b)), new(flow.Result)
			b.ReportAllocs()
			for b.Loop() {
				result = flow.Analyze(p)
			}
			if result.Incomplete != "" {
				b.Fatal(result.Incomplete)
			}
			b.ReportMetric(float64(result.Steps), "steps")
		})
	}
}
