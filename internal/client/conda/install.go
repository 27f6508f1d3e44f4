// Package conda installs packages of conda-forge, for linux-64, into our cache.
//
// A lock has a line for each package: its name, version, build and SHA-256.
// Blank lines, and those that start with #, are ignored.
package conda

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// Install returns a folder that has exactly the packages of a lock, with programs in its bin.
// The first call needs micromamba and the network, and runs no package's scripts.
// The folder appears only when it is whole.
func Install(ctx context.Context, lock []byte) (prefix string, err error) {
	pins, err := parseLock(lock)
	if err != nil {
		return "", err
	}
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return "", fmt.Errorf("the pinned conda packages are for Linux on x86-64: %w", errors.ErrUnsupported)
	}
	cache, err := files.CacheFolder("conda")
	if err != nil {
		return "", files.CacheError(err)
	}
	prefix = filepath.Join(cache, digest.Of(formatLock(pins))[:16])
	err = files.Provide(prefix, []string{"conda-meta"}, func(work string) (string, error) {
		return filepath.Join(work, environmentFolder), fill(ctx, work, prefix, pins)
	})
	if err != nil {
		return "", err
	}
	return prefix, nil
}

// fill makes an environment in the work folder that will work once it is moved to prefix.
func fill(ctx context.Context, work, prefix string, pins []pin) error {
	var specs []string
	for _, p := range pins {
		specs = append(specs, p.spec())
	}
	chosen, err := create(ctx, work, specs, "--download-only")
	if err != nil {
		return err
	}
	if err := verify(chosen, pins, filepath.Join(work, downloadsFolder)); err != nil {
		return err
	}
	if _, err := create(ctx, work, specs, "--offline", "--relocate-prefix", prefix); err != nil {
		return err
	}
	compilePython(ctx, filepath.Join(work, environmentFolder))
	return ctx.Err()
}

// verify hashes the archives themselves, so it does not rely on what the channel says of them.
func verify(chosen, pins []pin, downloads string) error {
	for _, c := range chosen {
		if !slices.ContainsFunc(pins, func(p pin) bool { return p.spec() == c.spec() }) {
			return fmt.Errorf("the conda package %s is needed, and the lock lacks it", c)
		}
	}
	archives := archivesIn(downloads)
	for _, p := range pins {
		content, err := os.ReadFile(archives[p.Name+"-"+p.Version+"-"+p.Build])
		if err != nil {
			return fmt.Errorf("micromamba did not download the conda package %s", p)
		}
		if hash := digest.Of(content); hash != p.SHA256 {
			return fmt.Errorf("the conda package %s has the SHA-256 %s, not that of the lock, so nothing was installed", p, hash)
		}
	}
	return nil
}

// archivesIn returns paths by NAME-VERSION-BUILD. How deep they lie depends on micromamba's version.
func archivesIn(downloads string) map[string]string {
	archives := map[string]string{}
	_ = filepath.WalkDir(downloads, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // verify names what is then missing
		}
		if _, err := os.Stat(filepath.Join(path, "info", "index.json")); err == nil {
			return fs.SkipDir // an unpacked package, whose files could have any name
		}
		if stem := strings.TrimSuffix(strings.TrimSuffix(entry.Name(), ".conda"), ".tar.bz2"); stem != entry.Name() {
			archives[stem] = path
		}
		return nil
	})
	return archives
}

// compilePython saves seconds at each start in the sandbox, where Python cannot keep what it compiles.
// With -I and -S it runs only its standard library.
func compilePython(ctx context.Context, environment string) {
	const unused = `/lib/python3[^/]*/(.*/)?(pip|setuptools|idlelib|lib2to3|tkinter|turtledemo|tests?)/`
	// It fails where there is no Python, or a file does not compile, and neither matters.
	_ = child.Command(ctx, filepath.Join(environment, "bin", "python3"), "-I", "-S", "-m", "compileall", "-qq", "-x", unused, filepath.Join(environment, "lib")).Run()
}
