package launcher

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// Install returns a node_modules folder with the dependencies of a package.json.
// It fetches them into our cache on first use, with their scripts off. The lock may be nil.
func Install(ctx context.Context, packageJSON, lock []byte) (string, error) {
	m, err := parseManifest(packageJSON)
	if err != nil {
		return "", fmt.Errorf("package.json: %w", err)
	}
	r := request{lock: lock, manifest: mcp.Encode(map[string]mcp.Object{"dependencies": m.dependencies})}
	for _, name := range slices.Sorted(maps.Keys(m.dependencies)) {
		s, err := parseSpec(name + "@" + m.dependencies.Text(name))
		if err != nil {
			return "", err
		}
		r.specs = append(r.specs, s)
	}
	root, err := fetch(ctx, r)
	use(root, false)
	return filepath.Join(root, "node_modules"), err
}

// fetch returns a folder of our cache that has the packages, and installs them if there is none.
func fetch(ctx context.Context, r request) (root string, err error) {
	root, err = cachedFolder(r.key())
	if err != nil {
		return "", err
	}
	return root, provide(root, r.manifests(), r.String(), func(work string) error { return install(ctx, r, work) })
}

func install(ctx context.Context, r request, work string) error {
	err, named := prepareForNpm(work), r.specTexts()
	if err == nil && r.lock != nil {
		// npm looks up a package that is named to it anew, and would pass over the lock's hash for it.
		err, named = writeAll(work, map[string]string{"package.json": string(r.manifest), "package-lock.json": string(r.lock)}), nil
	}
	if err != nil {
		return err
	}
	_, err = npm.run(ctx, work, r.String(), append([]string{"install", "--save", "--package-lock", "--no-audit", "--no-fund", "--"}, named...)...)
	if err == nil && !files.Holds(work, r.manifests()...) {
		return npmError(r.String(), "")
	}
	return err
}
