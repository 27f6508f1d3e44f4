package files

import (
	"fmt"
	"os"
	"path/filepath"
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
