// Package compile builds single source files into WASI modules, and caches them.
package compile

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// A Unit is a whole program in one file.
type Unit struct {
	// Path gives the language and is used in errors. It does not reach the module.
	Path string
	Code []byte
}

// A compiler builds the sources of one language.
type compiler struct {
	version string
	// settings are all else that decides a module's bytes, besides its source.
	settings string
	// compile leaves each source's module at out/KEY in the work folder.
	compile func(ctx context.Context, sources map[string]Unit) error
}

// finders are by file extension. Each is given an empty work folder.
var finders = map[string]func(ctx context.Context, work string) (compiler, error){
	".go": findGo, ".c": clang.find, ".rs": rustc.find,
}

// IsSource reports whether a file is in a language that can be built.
func IsSource(path string) bool { return finders[filepath.Ext(path)] != nil }

// Version returns that of the compiler for a file extension, or says what to install.
func Version(ctx context.Context, extension string) (string, error) {
	work, err := os.MkdirTemp("", "sandboxscan-build-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	c, err := finders[extension](ctx, work)
	return c.version, err
}

// A notInstalled error says what to install.
type notInstalled string

func (e notInstalled) Error() string { return string(e) }

// Build returns each source's module. Before it builds those of a language, it
// tells building, which may be nil, how many are not in the cache.
func Build(ctx context.Context, sources []Unit, building func(count int)) ([]sandboxscan.Build, error) {
	byLanguage := map[string][]int{}
	for i, source := range sources {
		extension := filepath.Ext(source.Path)
		byLanguage[extension] = append(byLanguage[extension], i)
	}
	b := builder{sources: sources, modules: make([]sandboxscan.Build, len(sources)), building: building}
	for _, extension := range slices.Sorted(maps.Keys(byLanguage)) {
		err := b.buildLanguage(ctx, extension, byLanguage[extension])
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if advice, ok := errors.AsType[notInstalled](err); ok {
			for _, i := range byLanguage[extension] {
				b.modules[i].Unavailable = string(advice)
			}
		} else if err != nil {
			return nil, err
		}
	}
	return b.modules, nil
}

type builder struct {
	sources  []Unit
	modules  []sandboxscan.Build
	building func(count int)
}

func (b builder) buildLanguage(ctx context.Context, extension string, indices []int) error {
	folder, err := cacheFolder()
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "sandboxscan-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	c, err := finders[extension](ctx, work)
	if err != nil {
		return err
	}

	missing := map[string]Unit{}
	var built []int
	for _, i := range indices {
		if err := ctx.Err(); err != nil {
			return err
		}
		key := digest.Of(slices.Concat([]byte(c.version+"\x00"+c.settings+"\x00"), b.sources[i].Code))[:32]
		b.modules[i] = sandboxscan.Build{Path: filepath.Join(folder, key+".wasm"), Compiler: c.version}
		if !isWhole(b.modules[i].Path) {
			missing[key], built = b.sources[i], append(built, i)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if b.building != nil {
		b.building(len(missing))
	}
	start := time.Now()
	if err := c.compile(ctx, missing); err != nil {
		return err
	}
	for key := range missing {
		module, err := os.ReadFile(filepath.Join(work, "out", key))
		if err != nil {
			return err
		}
		if err := files.Write(filepath.Join(folder, key+".wasm"), append(module, seal(module)...)); err != nil {
			return files.CacheError(err)
		}
	}
	trim(folder)
	for _, i := range built {
		b.modules[i].Duration = time.Since(start) / time.Duration(len(built))
	}
	return nil
}

// stage writes a source under its key, so that no name reaches its module.
func stage(work, key, name string, source Unit) error {
	folder := filepath.Join(work, key)
	return errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, name), source.Code, 0o600))
}
