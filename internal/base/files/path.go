package files

import (
	"os"
	"path/filepath"
	"strings"
)

// Within reports whether a clean path with slashes is a folder, or lies below it.
func Within(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}

// Real makes a path absolute, and resolves the links in the part of it that exists.
func Real(path string) string {
	path, _ = filepath.Abs(path) // it fails only with no working folder
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(Real(folder), filepath.Base(path))
	}
	return path
}

// From joins a relative path to a folder, and only cleans an absolute one.
func From(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// FromHome expands a "~" at the start of a path.
func FromHome(path string) string {
	home, err := os.UserHomeDir()
	if err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// Below returns a path relative to a folder, with slashes, and whether it lies in that folder.
func Below(folder, path string) (string, bool) {
	below, err := filepath.Rel(folder, path)
	return filepath.ToSlash(below), err == nil && filepath.IsLocal(below)
}
