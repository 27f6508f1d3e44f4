// Package corpus holds the benchmark's cases, reads a user's own, and builds
// them into modules. docs/corpus.md gives the format of a case.
package corpus

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// The underscore keeps the go command from building cases for the host.
const builtinFolder = "_cases"

//go:embed _cases
var builtin embed.FS

// A Source is a case that has been read and not yet built.
type Source struct {
	Name   string
	Family string
	// Doc says what the tool does.
	Doc    string
	Labels []sandboxscan.Behaviour

	path       string // of the source, or of a prebuilt module's .case file
	code       []byte // without its directives
	directives []directive
}

// Suite returns built-in cases: "full" is all of them, and "micro" is the
// eight rows of the paper's microbenchmark.
func Suite(name string) ([]Source, error) {
	if name != "full" && name != "micro" {
		return nil, fmt.Errorf("unknown suite %q; choose from micro, full", name)
	}
	cases, err := fs.Sub(builtin, builtinFolder)
	if err != nil {
		return nil, err
	}
	sources, err := load(cases, "corpus/"+builtinFolder)
	return slices.DeleteFunc(sources, func(s Source) bool { return name == "micro" && s.Family != name }), err
}

// Load reads the cases in a folder and below it: sources, and prebuilt modules
// with a .case file. An error gives the file and line.
func Load(folder string) ([]Source, error) {
	if info, err := os.Stat(folder); err != nil {
		return nil, fmt.Errorf("%s: %w", folder, files.Cause(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; give the folder that holds the cases", folder)
	}
	sources, err := load(os.DirFS(folder), folder)
	if err == nil && len(sources) == 0 {
		return nil, fmt.Errorf("%s holds no case; it needs a NAME.go, or a NAME.wasm with a NAME.case", folder)
	}
	return sources, err
}
