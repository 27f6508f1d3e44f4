// Package mounts works out which of the host's files a command needs: the
// system's programs and libraries, its interpreter, and its own code. The
// result is the [jail.View] that the jail mounts.
//
// To "show" a file is to add it to that view. Where a folder holds something
// private, its other entries are shown one by one. The lists of names and paths
// are in rules/mounts.txt.
package mounts

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
)

const (
	// maxWalked bounds the search of a folder for what must be left out of it.
	maxWalked = 100_000
	maxMounts = 5000
	maxCopied = 256 << 20
	maxLinks  = 40
)

// A finder builds up the Needs of one command.
type finder struct {
	Needs
	hidden []string // real paths
	home   string
	pinned bool
	path   []string // folders to put first in PATH
	walked int      // entries of folders
	copied int64    // bytes
}

func (f *finder) shows(real string) bool {
	return slices.Contains(f.Copies, real) || slices.ContainsFunc(f.Binds, func(bound string) bool { return files.Within(real, bound) })
}

// follow resolves a path, and adds each symbolic link on the way to the view.
// It returns the links that stand for the file itself rather than for a folder
// above it, in order, and the file's real path, which is "" if it is not there.
func (f *finder) follow(path string) (aliases []string, real string) {
	reached, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(reached, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			reached = next
			continue
		}
		links++
		if links > maxLinks {
			return nil, ""
		}
		f.Links[next] = target
		if len(rest) == 0 {
			aliases = append(aliases, next)
		}
		if filepath.IsAbs(target) {
			reached = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	if !exists(reached) {
		return nil, ""
	}
	return aliases, reached
}

// add shows a file or a folder, without the paths in it that are private. A nil private leaves none out.
func (f *finder) add(path string, private func(string) bool) {
	_, real := f.follow(path)
	info, err := os.Stat(real)
	if err != nil || f.shows(real) {
		return
	}
	if whole := f.gather(real, info, private); whole {
		f.Binds = append(f.Binds, real)
	}
}

// isReadable reports whether the jail's user can read a file where it is, and run or enter it if its owner can.
func isReadable(info fs.FileInfo) bool {
	const ownerRuns, othersRead, othersRun = 0o100, 0o004, 0o001
	mustRun := info.IsDir() || info.Mode()&ownerRuns != 0
	return !jail.RunsAsStranger() || info.Mode()&othersRead != 0 && (!mustRun || info.Mode()&othersRun != 0)
}

// gather reports whether a path can be mounted whole, which is then up to the
// caller. If not, it adds the parts that may be shown.
func (f *finder) gather(path string, info fs.FileInfo, private func(string) bool) (whole bool) {
	switch {
	case slices.Contains(f.hidden, path):
		return false
	case info.Mode().IsRegular() && !isReadable(info):
		f.Copies, f.copied = append(f.Copies, path), f.copied+info.Size()
		return false
	case !info.IsDir():
		return info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0
	case IsInstalled(filepath.Base(path)):
		private = nil
	}
	holdsHidden := slices.ContainsFunc(f.hidden, func(hidden string) bool { return files.Within(hidden, path) })
	if private == nil && isReadable(info) && !holdsHidden {
		return true
	}
	entries, _ := os.ReadDir(path) // what we cannot list, the command cannot need
	var parts []string
	for _, entry := range entries {
		f.walked++
		inner := filepath.Join(path, entry.Name())
		info, err := entry.Info()
		if err != nil || f.walked > maxWalked || private != nil && private(inner) {
			continue
		}
		if whole := f.gather(inner, info, private); whole {
			parts = append(parts, inner)
		}
	}
	if isReadable(info) && len(parts) == len(entries) {
		return true
	}
	for _, part := range parts {
		if target, err := os.Readlink(part); err == nil {
			f.Links[part] = target
		} else {
			f.Binds = append(f.Binds, part)
		}
	}
	return false
}

// finish drops each mount that lies inside another, and checks the bounds.
func (f *finder) finish() error {
	f.Binds = outermost(f.Binds)
	f.Copies = slices.Compact(slices.Sorted(slices.Values(f.Copies)))
	switch {
	case f.walked > maxWalked:
		return fmt.Errorf("the server's folder holds over %d files to check for secrets; move it to a folder of its own, or show that folder whole with --mount (the guard's --read)", maxWalked)
	case f.copied > maxCopied || len(f.Binds)+len(f.Copies) > maxMounts:
		return fmt.Errorf("the server's files are too many to show one by one; show their folder whole with --mount (the guard's --read), and if you are root, make them readable with chmod -R a+rX")
	}
	return nil
}

// outermost returns, in order, the paths that lie inside no other.
func outermost(paths []string) []string {
	sorted := slices.Compact(slices.Sorted(slices.Values(paths)))
	return slices.DeleteFunc(slices.Clone(sorted), func(path string) (covered bool) {
		for path != "/" && !covered {
			path = filepath.Dir(path)
			_, covered = slices.BinarySearch(sorted, path)
		}
		return covered
	})
}
