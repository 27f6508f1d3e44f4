package launcher

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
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
	if cache, err := cacheFolder(); err == nil {
		fetched := fetchedFolder(cache, r)
		if hasManifests(fetched, r) {
			return fetched
		}
		if root := newestIn(cache, r); root != "" {
			return root
		}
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

// newestIn returns the installation in a cache that has the highest version that will do, or "".
func newestIn(cache string, r request) (newest string) {
	var highest *semver.Version
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		root := filepath.Join(cache, entry.Name())
		if strings.HasPrefix(entry.Name(), partialPrefix) || !wasInstalledFor(root, r) || !hasAll(root, r) {
			continue
		}
		m, _ := readManifest(packageFolder(root, r.specs[0].name))
		version, err := semver.NewVersion(m.Version)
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
	return !slices.ContainsFunc(r.specs, func(s spec) bool { return !registryVersion.MatchString(m.Dependencies[s.name]) })
}

// hasAll reports whether each package is installed in a folder, in a version that will do.
func hasAll(root string, r request) bool {
	return !slices.ContainsFunc(r.specs, func(s spec) bool {
		m, err := readManifest(packageFolder(root, s.name))
		return err != nil || !s.accepts(m.Version)
	})
}

// hasManifests is [hasAll] without the check of versions, for where npm itself has chosen them.
func hasManifests(root string, r request) bool {
	return !slices.ContainsFunc(r.specs, func(s spec) bool {
		_, err := readManifest(packageFolder(root, s.name))
		return err != nil
	})
}

// npmSettings asks npm for its folders, and returns none if there is no npm.
func npmSettings(ctx context.Context) map[string]string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	// With --global, npm reads no project's .npmrc.
	output, _ := npm(ctx, os.TempDir(), "config", "get", "cache", "prefix", "--global").Output()
	settings := map[string]string{}
	for line := range strings.Lines(string(output)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		settings[name] = value
	}
	return settings
}
