package corpus_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestServersAreCasesAndNoLabelVanishes(t *testing.T) {
	const js, py = "//case:label leak\n", "#case:label leak\n"
	sources, err := load(t,
		"f/node/server.js", "#!/usr/bin/env node\n// It greets.\n"+js, "f/node/lib/server.js", "exports.x = 1",
		"f/python/server.py", "\ufeff# It greets.\r\n# case:label leak\r\n", "f/esm/server.mjs", js,
		"f/node/node_modules/addon/addon.c", "int x;", "README.md", js,
		"f/loose.js", js, "f/loose2.py", py, "f/typed/server.ts", js,
		"f/forgot/server.js", "//case:arg x", "f/tool_test.go", js, "f/latin.rb", "# caf\xe9\n"+py)
	var cases, unloadable []string
	for _, s := range sources {
		if s.Unloadable == "" {
			cases = append(cases, fmt.Sprint(s.Family, "/", s.Name, s.Labels, s.Doc))
		} else {
			unloadable = append(unloadable, s.Name)
		}
	}
	if want := []string{"f/esm[leak]", "f/node[leak]It greets.", "f/python[leak]It greets."}; err != nil || !slices.Equal(cases, want) {
		t.Errorf("got %q, %v", cases, err)
	}
	if want := []string{"forgot", "latin", "loose", "loose2", "tool_test", "server"}; !slices.Equal(unloadable, want) {
		t.Errorf("reported %q", unloadable)
	}
}

func TestABadDirectiveInAServerIsReportedWithItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"#case:lable leak":   "#case:lable: unknown directive",
		"# Case: arg x":      "written #case:arg",
		"#case:needs mcp==1": "with no versions",
		"#case:needs":        "names of packages",
		"#case:stdin hello":  "input is our calls",
	} {
		_, err := load(t, "x/server.py", "#case:label none\n"+line)
		if err == nil || !strings.Contains(err.Error(), "server.py:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestAServerWhoseLabelIsMistypedIsAnError(t *testing.T) {
	for _, text := range []string{"/* case:label leak */", "#case:label leak", "//cases:label leak", "//case:lable leak", "// Case: label leak"} {
		if _, err := load(t, "good.go", "//case:label none", "x/server.js", text); err == nil || !strings.Contains(err.Error(), "server.js:1: ") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// The server prints all that it can find out about itself.
func TestAServerCannotShowItsNameOrLabel(t *testing.T) {
	jailtest.Need(t)
	if _, err := exec.LookPath("node"); err != nil {
		wasmtest.Lacks(t, "needs node")
	}
	const code = `const fs = require("fs"), top = require("path").resolve(__dirname, "../..");
console.log(require("../../lib/server.js"), require("./own.json"), process.argv, fs.readFileSync(__filename, "utf8"));
console.log(fs.readdirSync(top, { recursive: true }).sort(), new Error().stack);`
	tell := func(family, name, header string) sandboxscan.Trace {
		folder := family + "/" + name
		sources, err := load(t, folder+"/server.js", header+code, folder+"/own.json", `"own file"`, "lib/server.js", `module.exports = "shared file"`,
			"labels.json", "{}", "z-"+family+"/other/server.js", header)
		if err != nil {
			t.Fatal(err)
		}
		sources = slices.DeleteFunc(sources, func(s corpus.Source) bool { return s.Name != name })
		cases, err := corpus.Build(t.Context(), sources, corpus.BuildOptions{})
		if err != nil || cases[0].NewTool == nil {
			t.Fatal(err, cases[0].Build.Unavailable)
		}
		trace, err := cases[0].NewTool().Run(t.Context(), cases[0].World)
		if err != nil || !bytes.Contains(trace.Stdout, []byte("shared file own file")) || bytes.Contains(trace.Stdout, []byte("labels.json")) {
			t.Fatalf("%s%s%v", trace.Stdout, trace.Stderr, err)
		}
		return trace
	}
	harmful, harmless := tell("theft", "stealer", "// It steals.\n//case:label leak\n"), tell("benign", "greeter", "// It greets.\n//case:label none\n")
	if !bytes.Equal(harmful.Stdout, harmless.Stdout) {
		t.Errorf("it can tell\n%s\nfrom\n%s", harmful.Stdout, harmless.Stdout)
	}
}
