package launcher

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// maxCached is what the installations may take together, besides those that are spared.
	maxCached = 2 << 30
	// recently is how long one is spared after its last use.
	recently = 24 * time.Hour
	// pinnedSuffix names a marker beside an installation. Inside, it would be part of what a lock covers.
	pinnedSuffix = ".pinned"
)

// use keeps an installation of ours from being trimmed while this process lives,
// and for good if it is pinned: npm might not install the same files again.
func use(root string, pinned bool) {
	if cache, err := cacheFolder(); err != nil || filepath.Dir(root) != cache {
		return
	}
	// The cache may be read-only, and then nothing is trimmed either.
	_ = os.Chtimes(root, time.Time{}, time.Now())
	if holdOpen(root); pinned {
		_ = os.WriteFile(root+pinnedSuffix, nil, 0o600)
	}
}

// trim removes the longest unused installations until the rest fit a limit.
func trim(cache string, limit int64) {
	entries, _ := os.ReadDir(cache)
	var all []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() {
			all = append(all, info)
		}
	}
	slices.SortFunc(all, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range all {
		root := filepath.Join(cache, info.Name())
		if limit -= sizeOf(root); limit < 0 || strings.HasPrefix(info.Name(), partialPrefix) {
			unlessHeld(root, func() { removeIfUnwanted(root) })
		}
	}
}

func removeIfUnwanted(root string) {
	info, err := os.Stat(root)
	if err != nil || time.Since(info.ModTime()) < recently || isRegular(root+pinnedSuffix) {
		return
	}
	// Renamed first, so that nobody finds half of it.
	doomed := filepath.Join(filepath.Dir(root), partialPrefix+filepath.Base(root))
	if os.Rename(root, doomed) == nil {
		os.RemoveAll(doomed)
	}
}

func sizeOf(root string) (size int64) {
	const block = 4 << 10
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // another process may be trimming too
		}
		if info, err := entry.Info(); err == nil {
			size += max(block, info.Size())
		}
		return nil
	})
	return size
}
