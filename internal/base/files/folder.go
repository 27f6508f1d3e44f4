package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// partialPrefix starts the name of a folder that is being filled or removed.
	partialPrefix = "partial-"
	// abandonedAfter is longer than any folder takes to fill.
	abandonedAfter = 2 * time.Hour
)

// IsPartial reports whether a folder of our cache is one that nobody may use.
func IsPartial(folder string) bool { return strings.HasPrefix(filepath.Base(folder), partialPrefix) }

// Holds reports whether each of the relative paths exists in a folder.
func Holds(folder string, paths ...string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		_, err := os.Stat(filepath.Join(folder, path))
		return err != nil
	})
}

// Provide makes a folder of our cache, unless it already holds the paths in needed.
// The folder appears only when it is whole, and several processes may ask at once.
//
// fill gets an empty folder to work in, and returns that, or the folder inside it that is to be kept.
func Provide(folder string, needed []string, fill func(work string) (keep string, err error)) error {
	if Holds(folder, needed...) {
		return nil
	}
	parent := filepath.Dir(folder)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return CacheError(err)
	}
	removeAbandoned(parent)
	work, err := os.MkdirTemp(parent, partialPrefix)
	if err != nil {
		return CacheError(err)
	}
	defer os.RemoveAll(work)
	// Under root, a sandbox reads it as another user.
	if err := os.Chmod(work, 0o755); err != nil {
		return CacheError(err)
	}
	keep, err := fill(work)
	if err != nil {
		return err
	}
	err = os.Rename(keep, folder)
	if err != nil && !Holds(folder, needed...) { // a damaged one is in the way
		Discard(folder)
		err = os.Rename(keep, folder)
	}
	if err != nil && !Holds(folder, needed...) { // otherwise another process was quicker
		return CacheError(err)
	}
	return nil
}

// Discard removes a folder of our cache, if it can. It renames it first, so that nobody finds half of it.
func Discard(folder string) {
	doomed := filepath.Join(filepath.Dir(folder), partialPrefix+filepath.Base(folder))
	os.RemoveAll(doomed)
	if os.Rename(folder, doomed) == nil {
		os.RemoveAll(doomed)
	}
}

// removeAbandoned removes what a process that was killed left behind.
func removeAbandoned(parent string) {
	for _, info := range NewestFirst(parent, fs.ModeDir) {
		if IsPartial(info.Name()) && time.Since(info.ModTime()) > abandonedAfter {
			os.RemoveAll(filepath.Join(parent, info.Name()))
		}
	}
}
