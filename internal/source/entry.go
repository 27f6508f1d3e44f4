package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

type noSource struct{}

func (noSource) Error() string { return "it is not written in JavaScript, TypeScript or Python" }
func (noSource) Unwrap() error { return errors.ErrUnsupported }

var errNoSource error = noSource{}

var languages = map[string]tree.Language{
	".js": tree.JavaScript, ".mjs": tree.JavaScript, ".cjs": tree.JavaScript, ".jsx": tree.JavaScript,
	".ts": tree.JavaScript, ".mts": tree.JavaScript, ".cts": tree.JavaScript, ".tsx": tree.JavaScript, ".py": tree.Python,
}

var interpreter = regexp.MustCompile(`^#![^\n]*\b(?:(python)|node|tsx|bun)`)

// LanguageOf goes by a file's extension or its first line, and returns "" for any other kind of file.
func LanguageOf(path string) tree.Language {
	const longestLine = 512
	if language := languages[filepath.Ext(path)]; language != "" || !isFile(path) {
		return language
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longestLine))
	switch match := interpreter.FindSubmatch(start); {
	case match == nil:
		return ""
	case match[1] != nil:
		return tree.Python
	}
	return tree.JavaScript
}

func languageOf(code sandboxscan.Code) tree.Language {
	if code.Module != "" {
		return tree.Python
	}
	return LanguageOf(code.Entry)
}

// Complete finds the file with which a project starts, if the entry is its folder. The error matches
// [errors.ErrUnsupported] if the entry is a file in no language that is read.
func Complete(code sandboxscan.Code) (sandboxscan.Code, error) {
	if info, err := os.Stat(code.Entry); err == nil && info.IsDir() {
		folder := code.Entry
		m := manifestIn(folder)
		code.Entry, code.Module = m.entryIn(folder), m.script
		if code.Entry != "" {
			code.Module = ""
		}
		if code.Entry+code.Module == "" {
			return code, fmt.Errorf("no package.json or pyproject.toml in %s names a file that is there, and it has no index, main or server; name the server's first file", folder)
		}
	}
	if languageOf(code) == "" {
		return code, errNoSource
	}
	return code, nil
}

// At returns the code of a server's first file, or of its project's folder.
func At(path string) (code sandboxscan.Code, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return code, files.Cause(err)
	}
	code.Entry = files.Real(path)
	code.Dir = code.Entry
	if !info.IsDir() {
		code.Dir = filepath.Dir(code.Entry)
	}
	code.Paths = []string{code.Dir}
	home, _ := os.UserHomeDir() // without one, no folder is ruled out
	for folder := code.Dir; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		isShared := files.Within(files.Real(home), folder) || slices.Contains(rules.Mounts("shared"), folder)
		if found := manifestIn(folder).Package; code.Package.Name == "" && found.Name != "" && !isShared {
			code.Package, code.Dir, code.Paths[0] = found, folder, folder
		}
		// Node looks for packages in every folder above.
		if modules := files.Real(filepath.Join(folder, "node_modules")); filepath.Base(modules) == "node_modules" {
			code.Paths = append(code.Paths, modules)
		}
	}
	return Complete(code)
}

// A manifest is what package.json or pyproject.toml says.
type manifest struct {
	sandboxscan.Package
	// entries are files, and script is "module:function".
	entries []string
	script  string
}

var entryPoint = regexp.MustCompile(`^[\w.]+:\w+`)

// manifestIn returns the zero value if there is none, or if it is broken.
func manifestIn(folder string) manifest {
	const largest = 4 << 20
	read := func(name string) string {
		content, _ := files.ReadRegular(filepath.Join(folder, name), largest)
		text, _ := files.Text(content)
		return text
	}
	var node struct {
		sandboxscan.Package
		Bin  json.RawMessage
		Main string
	}
	var python struct {
		Project struct {
			Name, Version string
			Scripts       map[string]string
		}
	}
	_ = files.DecodeJSON(read("package.json"), &node)
	_ = toml.Unmarshal([]byte(read("pyproject.toml")), &python)
	var bin string
	var bins map[string]string
	_, _ = json.Unmarshal(node.Bin, &bin), json.Unmarshal(node.Bin, &bins) // it is one or the other
	project := python.Project
	return manifest{
		Package: cmp.Or(node.Package, sandboxscan.Package{Name: project.Name, Version: project.Version}),
		entries: []string{bin, likeliest(bins, node.Name), node.Main},
		script:  entryPoint.FindString(likeliest(project.Scripts, project.Name)),
	}
}

// likeliest returns the command that has the package's name, or "mcp" in its own, or else the first.
func likeliest(commands map[string]string, name string) string {
	names := slices.Sorted(maps.Keys(commands))
	if len(names) == 0 {
		return ""
	}
	serving := max(0, slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, "mcp") }))
	return cmp.Or(commands[filepath.Base(name)], commands[names[serving]])
}

var built = regexp.MustCompile(`^(?:\./)?(?:dist|build|lib|out)/(?:src/)?(.*)\.[cm]?js$`)

// entryIn takes the TypeScript of a project that is not built. It returns "" if there is no such file.
func (m manifest) entryIn(folder string) string {
	var names []string
	for _, name := range m.entries {
		names = append(names, name, built.ReplaceAllString(name, "src/$1.ts"), built.ReplaceAllString(name, "$1.ts"))
	}
	for _, stem := range []string{"index", "main", "server", "__main__", "src/index", "src/main", "src/server"} {
		for _, extension := range []string{".js", ".mjs", ".cjs", ".ts", ".py"} {
			if m.script == "" {
				names = append(names, stem+extension)
			}
		}
	}
	for _, name := range names {
		if path := files.Real(filepath.Join(folder, name)); isFile(path) && files.Within(path, folder) {
			return path
		}
	}
	return ""
}
