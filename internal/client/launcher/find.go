package launcher

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// findInProject looks for the packages at and above a folder. As npx does, it also
// takes a bare name for the program of any package there, which it returns as bin.
func findInProject(r request, dir string) (root, bin string) {
	first := r.specs[0]
	isBareName := r.bin == "" && first.version == "" && !strings.Contains(first.name, "/")
	for root = dir; ; root = filepath.Dir(root) {
		if hasAll(root, r) {
			return root, ""
		}
		bin, exists := fileInside(filepath.Join(root, "node_modules"), filepath.Join(".bin", first.name))
		if isBareName && exists {
			return root, bin
		}
		if root == filepath.Dir(root) {
			return "", ""
		}
	}
}

// findElsewhere looks in our cache, in that of npx, and among the global packages.
func findElsewhere(ctx context.Context, r request) (root string) {
	if root := findInCache(r); root != "" {
		return root
	}
	settings := npmSettings(ctx)
	if cache := settings["cache"]; cache != "" {
		if root := newestIn(filepath.Join(cache, "_npx"), r); root != "" {
			return root
		}
	}
	if prefix := settings["prefix"]; prefix != "" {
		for _, root := range []string{filepath.Join(prefix, "lib"), prefix} { // the latter on Windows
			if hasAll(root, r) {
				return root
			}
		}
	}
	return ""
}

// findInCache prefers what was fetched for the very same request, since only npm can tell what a tag stands for.
func findInCache(r request) (root string) {
	root, err := cachedFolder(r.key())
	switch {
	case err != nil:
		return ""
	case files.Holds(root, r.manifests()...):
		return root
	}
	return newestIn(filepath.Dir(root), r)
}

// newestIn returns the installation in a cache that has the highest version that will do, or "".
func newestIn(cache string, r request) (newest string) {
	var highest *semver.Version
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		root := filepath.Join(cache, entry.Name())
		if files.IsPartial(root) || !wasInstalledFor(root, r) || !hasAll(root, r) {
			continue
		}
		m, _ := readManifest(packageFolder(root, r.specs[0].name))
		version, err := semver.NewVersion(m.version)
		if err == nil && (highest == nil || version.GreaterThan(highest)) {
			newest, highest = root, version
		}
	}
	return newest
}

// wasInstalledFor reports whether the packages were asked for by name. One that
// only came with another package does not count: that can ship anything under any name.
func wasInstalledFor(root string, r request) bool {
	m, _ := readManifest(root)
	return !slices.ContainsFunc(r.specs, func(s spec) bool { return !registryVersion.MatchString(m.dependencies.Text(s.name)) })
}

// hasAll reports whether each package is installed in a folder, in a version that will do.
func hasAll(root string, r request) bool {
	return !slices.ContainsFunc(r.specs, func(s spec) bool {
		m, err := readManifest(packageFolder(root, s.name))
		return err != nil || !s.accepts(m.version)
	})
}

// npmSettings asks npm for its folders, and returns none if there is no npm.
func npmSettings(ctx context.Context) map[string]string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	// With --global, npm reads no project's .npmrc.
	cmd := child.Command(ctx, "npm", slices.Concat(quietNpm, []string{"config", "get", "cache", "prefix", "--global"})...)
	cmd.Dir = os.TempDir()
	output, _ := cmd.Output()
	settings := map[string]string{}
	for line := range strings.Lines(string(output)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		settings[name] = value
	}
	return settings
}
