package static_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestImportsAndDataAgreeWithWasmObjdump(t *testing.T) {
	if _, err := exec.LookPath("wasm-objdump"); err != nil {
		wasmtest.Lacks(t, "needs wasm-objdump (Debian: wabt)")
	}
	for _, source := range []string{"testdata/mentions.go", "../dynamic/testdata/trespass.c", "../dynamic/testdata/trespass.rs"} {
		t.Run(source, func(t *testing.T) {
			module, path := wasmtest.Build(t, source), filepath.Join(t.TempDir(), "tool.wasm")
			if err := os.WriteFile(path, module, 0o600); err != nil {
				t.Fatal(err)
			}
			var imports, data []string
			facts := analyze(t, module)
			for _, i := range facts.Imports {
				imports = append(imports, fmt.Sprintf("%s %s.%s", i.Kind, i.Module, i.Name))
			}
			for _, s := range facts.Data {
				data = append(data, fmt.Sprintf("%d %d", s.Size, s.Offset))
			}
			agree(t, imports, path, "Import", `(?m)^ - (\w+)\[\d+\] .* <- (\S+)$`)
			agree(t, data, path, "Data", `(?m)^ - segment\[\d+\] .*size=(\d+) - init i32=(\d+)$`)
		})
	}
}

func agree(t *testing.T, got []string, path, section, entry string) {
	t.Helper()
	output, err := exec.Command("wasm-objdump", "-x", "-j", section, path).Output()
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, match := range regexp.MustCompile(entry).FindAllSubmatch(output, -1) {
		want = append(want, fmt.Sprintf("%s %s", match[1], match[2]))
	}
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("%s: we have %d entries, %.3q, and wasm-objdump has %d, %.3q", section, len(got), got[:min(3, len(got))], len(want), want[:min(3, len(want))])
	}
}
