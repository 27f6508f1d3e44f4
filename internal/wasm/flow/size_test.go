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

// buildWith builds a Go package in which some files have other content, given by name.
func buildWith(t *testing.T, pkg string, files func(folder string) map[string]string) []byte {
	t.Helper()
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", pkg).Output()
	if err != nil {
		t.Fatal(err)
	}
	folder, replaced := strings.TrimSpace(string(listed)), map[string]string{}
	for name, content := range files(folder) {
		replaced[filepath.Join(folder, name)] = write(t, content)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replaced})
	if err != nil {
		t.Fatal(err)
	}
	return wasmtest.GoModule(t, "-overlay", write(t, string(overlay)), pkg)
}

func write(t *testing.T, content string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkLarge(t *testing.T, source string, module []byte) {
	t.Helper()
	result := flow.Analyze(load(t, module))
	if !result.Partial {
		t.Error("it was followed whole, so it is not large")
	}
	checkNames(t, source, result)
}

func TestLeaksPlantedInGofmtAreFound(t *testing.T) {
	t.Parallel()
	const source = "testdata/planted.go.txt"
	checkLarge(t, source, buildWith(t, "cmd/gofmt", func(folder string) map[string]string {
		start := regexp.MustCompile(`(?m)^func processFile\(.*\{$`)
		return map[string]string{
			"gofmt.go":   start.ReplaceAllString(read(t, filepath.Join(folder, "gofmt.go")), "$0 filename = plant(filename, r)"),
			"planted.go": read(t, source),
		}
	}))
}

func TestLeaksOfAServerOnTheSDKAreFound(t *testing.T) {
	t.Parallel()
	const source = "testdata/server.go.txt"
	checkLarge(t, source, buildWith(t, wasmtest.SDKServer, func(string) map[string]string {
		return map[string]string{"main.go": read(t, source)}
	}))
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
