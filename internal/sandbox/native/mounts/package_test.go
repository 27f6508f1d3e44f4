//go:build unix

package mounts_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
)

func TestTheServersPackage(t *testing.T) {
	const site = "env/lib/python3.12/site-packages/"
	home := newHome(t, "app/dist/main.js", "app/src/main.ts", "app/node_modules/runner/cli.js", "py/src/main.py", "loose.js",
		"env/pyvenv.cfg", "env/bin/python", "env/bin/notes", site+"notes_mcp/__main__.py")
	for path, content := range map[string]string{
		"package.json":                         `{"name": "home"}`,
		"app/package.json":                     "\ufeff" + `{"name": "@acme/app", "version": "1.2.3"}`,
		"app/dist/package.json":                `{"type": "module"}`,
		"app/node_modules/runner/package.json": `{"name": "runner", "version": "4"}`,
		"py/pyproject.toml":                    "[project]\nname = 'py'\nversion = '0.1'\n",
		site + "a-1.dist-info/RECORD":          "notes/x.py,,\n",
		site + "a-1.dist-info/METADATA":        "Name: a\nVersion: 1\n",
		site + "notes-2.dist-info/RECORD":      "../../../bin/notes,,\r\nnotes_mcp/__main__.py,,\r\n",
		site + "notes-2.dist-info/METADATA":    "Name: notes-mcp\nVersion: 2\n",
	} {
		put(t, filepath.Join(home, path), content)
	}
	for command, want := range map[string]string{
		"./node app/dist/main --config loose.js":                    "@acme/app 1.2.3",
		"./node -r app/node_modules/runner/cli.js app/dist/main.js": "@acme/app 1.2.3",
		"./node app/node_modules/runner/cli.js app/src/main.ts":     "@acme/app 1.2.3",
		"./node app/node_modules/runner/cli.js":                     "runner 4",
		"./node loose.js":                                           " ",
		"env/bin/python py/src/main.py":                             "py 0.1",
		"env/bin/python -m notes_mcp":                               "notes-mcp 2",
		"env/bin/notes":                                             "notes-mcp 2",
	} {
		words := strings.Fields(command)
		needs, err := mounts.Of(mounts.Command{Program: words[0], Args: words[1:], Dir: home})
		must(t, err)
		if got := needs.Package.Name + " " + needs.Package.Version; got != want {
			t.Errorf("%s belongs to %q, want %q", command, got, want)
		}
	}
}
