package compile

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

const program = "package main\n\nfunc main() {}\n"

func TestAModuleIsBuiltOnceWhateverItIsCalled(t *testing.T) {
	t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
	built := 0
	build := func(path string) string {
		builds, err := Build(t.Context(), []Unit{{Path: path, Code: []byte(program)}}, func(count int) { built += count })
		if err != nil {
			t.Fatal(err)
		}
		return builds[0].Path
	}
	first, second := build("telltale.go"), build("other.go")
	module, err := os.ReadFile(first)
	if err != nil || first != second || built != 1 || bytes.Contains(module, []byte("telltale")) {
		t.Fatalf("built %d, as %s and %s (%v)", built, first, second, err)
	}
	module[len(module)/2] ^= 1
	if err := os.WriteFile(first, module, 0o600); err != nil {
		t.Fatal(err)
	}
	build("other.go")
	if built != 2 {
		t.Error("a damaged module was not built again")
	}
}

func TestAMissingCompilerLeavesAUnitUnavailable(t *testing.T) {
	t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	builds, err := Build(t.Context(), []Unit{{Path: "a.c"}, {Path: "b.rs"}}, nil)
	if err != nil || !strings.Contains(builds[0].Unavailable, "clang") || !strings.Contains(builds[1].Unavailable, "rustc") {
		t.Errorf("got %+v, %v", builds, err)
	}
}
