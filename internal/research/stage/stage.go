// Package stage gets a Node or Python case ready to run. It copies the case into
// the cache under a hash, since a stack trace would otherwise show a detector
// the case's name, and it finds the interpreter and the packages that the case needs.
package stage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// A Server is the source of a case.
type Server struct {
	// Entry is the file to run, and Files has it and all others, by their paths
	// from its folder. Those that cases share start with "../".
	Entry string
	Files map[string][]byte
	// Folder is the real path of the case, from where Node would look for packages. A built-in case has none.
	Folder string
	// Needs are packages without which it cannot start.
	Needs []string
}

// Digest covers the paths and contents of the files.
func (s Server) Digest() string {
	var listing []byte
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		listing = fmt.Appendf(listing, "%q %s\n", name, digest.Of(s.Files[name]))
	}
	return digest.Of(listing)
}

// depth is how many folders above the server's its shared files reach.
func (s Server) depth() (most int) {
	for name := range s.Files {
		most = max(most, strings.Count(name, "../"))
	}
	return most
}

// A Stager remembers what it has found out about this machine. The zero value is ready to use.
type Stager struct {
	tried map[string]func() (string, error)
}

// once calls find only the first time for a key, so that not every case waits
// for an interpreter to start, or for a download to fail.
func (s *Stager) once(key string, find func() (string, error)) (string, error) {
	if s.tried == nil {
		s.tried = map[string]func() (string, error){}
	}
	if s.tried[key] == nil {
		s.tried[key] = sync.OnceValues(find)
	}
	return s.tried[key]()
}

// Stage returns how to run a server, which takes its entry as its first argument.
// If this machine lacks something that it needs, the build is unavailable and says what.
func (s *Stager) Stage(ctx context.Context, server Server) (sandboxscan.Build, dynamic.Command, error) {
	program, version, err := s.Interpreter(ctx, server.Entry)
	var modules string
	if err == nil {
		modules, err = s.packages(ctx, program, server)
	}
	if err != nil {
		return sandboxscan.Build{Unavailable: err.Error()}, dynamic.Command{}, ctx.Err()
	}
	root, folder, err := write(server, modules)
	if err != nil {
		return sandboxscan.Build{}, dynamic.Command{}, files.CacheError(err)
	}
	build := sandboxscan.Build{Path: filepath.Join(folder, server.Entry), Compiler: version}
	return build, dynamic.Command{Program: program, Dir: folder, Mounts: []string{root}}, nil
}

// write makes the copy, or mends it. The server's folder lies as deep below the
// root as its shared files need, in folders whose names say nothing.
func write(server Server, modules string) (root, folder string, err error) {
	cache, err := files.CacheFolder("servers")
	if err != nil {
		return "", "", err
	}
	root = filepath.Join(cache, digest.Of([]byte(server.Digest() + modules))[:32])
	// Never the root itself, where the server's own node_modules would take the place of the link.
	folder = filepath.Join(root, strings.Repeat("app/", max(1, server.depth())))
	// An empty manifest keeps Node, and the sandbox, from taking a folder above the cache for the project.
	contents := map[string][]byte{filepath.Join(root, "package.json"): []byte("{}\n")}
	for name, content := range server.Files {
		contents[filepath.Join(folder, name)] = content
	}
	for path, content := range contents {
		if kept, err := os.ReadFile(path); err == nil && bytes.Equal(kept, content) {
			continue
		}
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), files.Write(path, content)); err != nil {
			return "", "", err
		}
	}
	if modules != "" {
		err = os.Symlink(modules, filepath.Join(root, nodeModules))
	}
	if errors.Is(err, fs.ErrExist) {
		err = nil
	}
	return root, folder, err
}
