package launcher

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// Install returns a node_modules folder with the dependencies of a package.json.
// It fetches them into our cache on first use, with their scripts off. The lock may be nil.
func Install(ctx context.Context, packageJSON, lock []byte) (string, error) {
	var m manifest
	if err := json.Unmarshal(packageJSON, &m); err != nil {
		return "", fmt.Errorf("package.json: %w", err)
	}
	r := request{lock: lock}
	for _, name := range slices.Sorted(maps.Keys(m.Dependencies)) {
		s, err := parseSpec(name + "@" + m.Dependencies[name])
		if err != nil {
			return "", err
		}
		r.specs = append(r.specs, s)
	}
	cache, err := cacheFolder()
	if err != nil {
		return "", files.CacheError(err)
	}
	root := fetchedFolder(cache, r)
	if !hasManifests(root, r) {
		root, err = fetch(ctx, r)
	}
	use(root, false)
	return filepath.Join(root, "node_modules"), err
}
