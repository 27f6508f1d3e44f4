package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// CacheFolder returns the absolute path of a folder of our cache, and does not create it.
func CacheFolder(name string) (string, error) {
	root := os.Getenv("SANDBOXSCAN_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		root = filepath.Join(user, "sandboxscan")
	}
	return filepath.Abs(filepath.Join(root, name))
}

// CacheError says what to do about a cache that cannot be used.
func CacheError(err error) error {
	return fmt.Errorf("cannot use the cache: %w; set SANDBOXSCAN_CACHE to a writable folder", err)
}

// NewestFirst lists what a folder has of one type, with 0 for regular files, by the time of its last change.
func NewestFirst(folder string, kind fs.FileMode) (all []fs.FileInfo) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && entry.Type() == kind {
			all = append(all, info)
		}
	}
	slices.SortFunc(all, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return all
}
