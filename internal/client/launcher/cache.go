package launcher

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// partialPrefix starts the name of a folder that npm is still filling.
const partialPrefix = "partial-"

// cacheFolder does not create the folder, since a look-up needs none.
func cacheFolder() (string, error) { return files.CacheFolder("packages") }

func fetchedFolder(cache string, r request) string {
	return filepath.Join(cache, fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", r.specTexts()))))
}
