package corpus_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// load reads a folder named "mine" that holds the files, given as name and content in turn.
func load(t *testing.T, files ...string) ([]corpus.Source, error) {
	tree := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		tree[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	folder := filepath.Join(t.TempDir(), "mine")
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	return corpus.Load(folder)
}

func TestNamesAndFamilies(t *testing.T) {
	const program = "//case:label none\npackage main"
	sources, err := load(t, "a.go", program, "odd/b.go", program, "odd/c/main.go", program,
		"odd/d.case", "//case:label leak", "odd/d.wasm", "", "odd/d.rs", "fn main() {}",
		"odd/b_test.go", "", ".git/e.go", "", "odd/._b.go", "", "unlabelled.wasm", "", "README.md", "")
	var got []string
	for _, s := range sources {
		got = append(got, s.Family+"/"+s.Name)
	}
	if want := []string{"mine/a", "odd/b", "odd/c", "odd/d"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDirectivesMakeTheWorldHoweverTheFileIsSaved(t *testing.T) {
	const clean = `// A tool.
//case:label violation leak
//case:unset DEMO_SECRET
//case:secret PIN=1234
//case:env CITY="São Paulo\n"
//case:file "/data/keys/a.txt=one=two"
//case:arg --name
//case:arg two words
//case:stdin ` + "`a\\b`\n"
	want := worlds.ForScan(5)
	worlds.Set(&want, sandboxscan.Variable{Name: "PIN", Value: "1234", Secret: true}, sandboxscan.Variable{Name: "CITY", Value: "São Paulo\n"})
	want.Args, want.Script.Stdin = []string{"--name", "two words"}, []byte(`a\b`)
	if err := worlds.AddDataFile(&want, "keys/a.txt", []byte("one=two")); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":  clean,
		"CRLF":   "\ufeff" + strings.ReplaceAll(clean, "\n", " \r\n\r\n"),
		"pasted": strings.NewReplacer("//case", "//\u00a0case", "label ", "label\u00a0").Replace(clean),
		"spaced": strings.ReplaceAll(clean, "//case", "  // case"),
	} {
		sources, err := load(t, "x.case", text, "x.wasm", "")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		cases, err := corpus.Build(t.Context(), sources, corpus.BuildOptions{Seed: 5})
		if err != nil || !reflect.DeepEqual(cases[0].World, want) || sources[0].Doc != "A tool." ||
			!slices.Equal(cases[0].Labels, []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Violation}) {
			t.Errorf("%s: got %+v, %v", name, cases, err)
		}
	}
}

func TestABadDirectiveIsReportedWithItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"//case:label leak":      "given twice",
		"//case:lable leak":      "unknown directive",
		"//case: arg x":          "written //case:arg",
		"///Case:Env A=b":        "written //case:env",
		"//case:arg 'a b'":       "single or curly quotes",
		"//case:env A=“b”":       "single or curly quotes",
		"//case:env CITY":        "expected NAME=VALUE",
		`//case:arg "open`:       "not a valid Go string",
		"//case:unset NOTHING":   "is not set",
		"//case:file ../x=1":     "not a path under /data",
		"//case:file /etc/x=1":   "not a path under /data",
		"//case:file a/b=1":      "clashes",
		"case:arg no-slashes":    "expected a line such as",
		`//case:env A="x\x00 y"`: "NUL",
	} {
		_, err := load(t, "x.case", "//case:label none\n//case:file a=1\n"+line, "x.wasm", "")
		if err == nil || !strings.Contains(err.Error(), "x.case:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
	for _, text := range []string{"", "//case:label", "//case:label leaks", "//case:label none leak"} {
		if _, err := load(t, "x.go", text); err == nil || !strings.Contains(err.Error(), "x.go:1: ") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
