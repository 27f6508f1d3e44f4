package source

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// A manifest is what package.json or pyproject.toml says.
type manifest struct {
	sandboxscan.Package
	// entries are files, and script is "module:function".
	entries []string
	script  string
}

var entryPoint = regexp.MustCompile(`^[\w.]+:\w+`)

// PackageIn returns the package that a folder's manifest names, or the zero value.
func PackageIn(folder string) sandboxscan.Package { return manifestIn(folder).Package }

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
		Tool struct{ Poetry sandboxscan.Package }
	}
	_ = files.DecodeJSON(read("package.json"), &node)
	_ = toml.Unmarshal([]byte(read("pyproject.toml")), &python)
	var bin string
	var bins map[string]string
	_, _ = json.Unmarshal(node.Bin, &bin), json.Unmarshal(node.Bin, &bins) // it is one or the other
	project := python.Project
	// One with no name may only set the type of a folder's modules.
	named := slices.DeleteFunc([]sandboxscan.Package{node.Package, {Name: project.Name, Version: project.Version}, python.Tool.Poetry},
		func(p sandboxscan.Package) bool { return p.Name == "" })
	return manifest{
		Package: cmp.Or(named...),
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
