package testing_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/sandboxscan/sandboxscan"

var repository = os.DirFS("../..")

// layers are the folders in the order of docs/architecture.md. A folder may
// import itself and those of earlier layers.
var layers = [][]string{
	{"internal/base"},
	{".", "fixtures"},
	{"internal/rules"},
	{"internal/text"},
	{"internal/wasm"},
	{"internal/world"},
	{"internal/source"},
	{"internal/mcp"},
	{"internal/sandbox"},
	{"static", "dynamic"},
	{"internal/detection"},
	{"detect"},
	{"internal/client"},
	{"internal/scan"},
	{"internal/guard"},
	{"internal/research"},
	{"corpus", "bench"},
	{"internal/report"},
	{"cmd", "scripts", "internal/testing"},
}

// topFolder returns the entry of layers that a package's folder would belong to.
func topFolder(folder string) string {
	steps := strings.Split(folder, "/")
	if steps[0] == "internal" && len(steps) > 1 {
		return path.Join(steps[:2]...)
	}
	return steps[0]
}

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, topFolder(folder)) })
}

func mayImport(from, to string) bool {
	return topFolder(from) == topFolder(to) || layerOf(to) >= 0 && layerOf(to) < layerOf(from)
}

// eachFile parses our Go files for every platform. It leaves out the tools that we scan.
func eachFile(t *testing.T, visit func(name string, positions *token.FileSet, file *ast.File)) {
	t.Helper()
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._") || path.Dir(name) == "fixtures"):
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		text, err := fs.ReadFile(repository, name)
		if err != nil {
			return err
		}
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, name, text, parser.ParseComments)
		if err == nil {
			visit(name, positions, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsFollowTheLayers(t *testing.T) {
	eachFile(t, func(name string, _ *token.FileSet, file *ast.File) {
		from := path.Dir(name)
		if layerOf(from) < 0 {
			t.Errorf("%s is in no layer; place %s in this test and in docs/architecture.md", name, topFolder(from))
		}
		if strings.HasSuffix(name, "_test.go") {
			return
		}
		for _, spec := range file.Imports {
			below, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			to := path.Join(".", below)
			if isOurs && !mayImport(from, to) {
				t.Errorf("%s imports %s, which is not in an earlier layer", name, to)
			}
		}
	})
}

func TestImportsAgainstTheLayersAreRefused(t *testing.T) {
	for _, pair := range [][2]string{
		{"internal/world/worlds", "internal/sandbox/wasi"},
		{"internal/base/table", "."},
		{".", "internal/rules"},
		{"static", "dynamic"},
		{"detect", "corpus"},
		{"bench", "corpus"},
		{"cmd/sandboxscan", "internal/testing/wasmtest"},
		{"internal/scan", "internal/unplaced"},
	} {
		if mayImport(pair[0], pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}

func TestEachTopFolderSaysWhatItMayUse(t *testing.T) {
	said := map[string]bool{}
	eachFile(t, func(name string, _ *token.FileSet, file *ast.File) {
		if strings.Contains(file.Doc.Text(), "may use") {
			said[path.Dir(name)] = true
		}
	})
	for _, folder := range slices.Concat(layers...) {
		if strings.HasPrefix(folder, "internal/") && !said[folder] {
			t.Errorf("%s needs a package comment that says what lives there, and what it may use", folder)
		}
	}
}
