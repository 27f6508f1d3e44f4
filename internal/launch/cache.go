package launch

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// partialPrefix starts the name of a folder that npm is still filling.
const partialPrefix = "partial-"

// cacheFolder does not create the folder, since a look-up needs none.
func cacheFolder() (string, error) {
	root := os.Getenv("SANDBOXSCAN_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		root = filepath.Join(user, "sandboxscan")
	}
	return filepath.Abs(filepath.Join(root, "packages"))
}

func fetchedFolder(cache string, r request) string {
	return filepath.Join(cache, fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", r.specTexts()))))
}

func cacheError(err error) error {
	return fmt.Errorf("cannot use the cache: %w; set SANDBOXSCAN_CACHE to a writable folder", err)
}
