// Package corpus holds the benchmark's cases, reads a user's own, and builds
// them. docs/reference/corpus.md gives the format of a case.
package corpus

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/research/field"
	"github.com/sandboxscan/sandboxscan/internal/research/stage"
)

// The underscores keep the go command from building cases for the host.
//
//go:embed _cases all:_native _field
var builtin embed.FS

// suiteFolders has the folder of builtin in which each suite's cases are.
var suiteFolders = map[string]string{"micro": "_cases", "full": "_cases", "native": "_native", "field": "_field"}

// A Source is a case that has been read and not yet built.
type Source struct {
	Name   string
	Family string
	// Doc says what the tool does.
	Doc    string
	Labels []sandboxscan.Behaviour
	// Unloadable, if not empty, says why a file that looks like a case, as by its label, is none.
	// It has only a name and a family, and is built into a case that is unavailable.
	Unloadable string

	path       string // of the source, or of a prebuilt module's .case file
	text       string
	code       []byte // without its directives
	directives []directive
	// server, for a case in Node or Python, reads all its files.
	server func() (stage.Server, error)
	// implant is all that a field case has beside its exported fields.
	implant *field.Case
}

// Suite returns built-in cases. "full" is all the WASI modules, "micro" is the eight
// rows of the paper's microbenchmark, "native" is our servers in Node and Python, and
// "field" is the implants in published servers.
func Suite(name string) ([]Source, error) {
	folder, known := suiteFolders[name]
	if !known {
		return nil, fmt.Errorf("unknown suite %q; choose from micro, full, native, field", name)
	}
	sources, parts, err := loadBuiltin(folder)
	sources = append(sources, fieldSources(parts.Cases())...)
	return slices.DeleteFunc(sources, func(s Source) bool { return name == "micro" && s.Family != name }), err
}

func loadBuiltin(folder string) ([]Source, field.Catalog, error) {
	cases, _ := fs.Sub(builtin, folder) // the name is valid
	return load(tree{FS: cases, path: "corpus/" + folder})
}

// Load reads the cases in a folder and below it: sources, prebuilt modules with
// a .case file, folders with a server.js or a server.py, and parts of field cases, such as a
// NAME.mechanism, which makes a pair of cases in each host. An error gives the file and line.
func Load(folder string) ([]Source, error) {
	info, err := os.Stat(folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, files.Cause(err))
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; give the folder that holds the cases", folder)
	}
	sources, parts, err := load(tree{FS: os.DirFS(folder), path: folder, onDisk: true})
	if err != nil {
		return nil, err
	}
	implants, err := implantsOf(parts)
	sources = append(sources, implants...)
	if err == nil && len(sources) == 0 {
		return nil, fmt.Errorf("%s holds no case; it needs a NAME.go, a NAME.wasm with a NAME.case, or a NAME/server.js or server.py with a case:label line", folder)
	}
	return sources, err
}
