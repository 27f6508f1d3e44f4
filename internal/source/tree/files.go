package tree

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// Files say what may be read of this machine. A server's code can name any file, and a report must not come to hold one that is private.
type Files struct {
	// Folder is the server's own, from which places are named.
	Folder string
	// Paths are the real files and folders that hold code, but for those in Hidden.
	Paths, Hidden []string
	// IsProject is false for a script in a folder that may hold anything. Only code is read there.
	IsProject bool
}

// Read returns a file's text. The error completes "..., since ".
func (f Files) Read(path string) (string, error) {
	real := files.Real(path)
	isInside := slices.ContainsFunc(f.Paths, func(allowed string) bool { return files.Within(real, allowed) })
	if !isInside || f.isPrivate(real) {
		return "", errors.New(f.Name(path) + " is private, or lies outside the server's code")
	}
	content, readErr := files.ReadRegular(real, MaxFile)
	text, err := files.Text(content)
	if err := cmp.Or(readErr, err); err != nil {
		return "", fmt.Errorf("%s cannot be read (%w)", f.Name(path), files.Cause(err))
	}
	return text, nil
}

// IsOwn reports whether a file is the server's, and not a dependency's.
func (f Files) IsOwn(path string) bool { return !IsDependency(f.Name(path)) }

// Name returns a path from the server's folder, or that of a dependency from the folder that it is installed in.
func (f Files) Name(path string) string {
	if below, isBelow := files.Below(f.Folder, path); isBelow {
		return filepath.ToSlash(below)
	}
	names := strings.Split(filepath.ToSlash(path), "/")
	if i := slices.IndexFunc(names, isInstalled); i >= 0 {
		return strings.Join(names[i:], "/")
	}
	relative, _ := filepath.Rel(f.Folder, path) // both are absolute
	return filepath.ToSlash(relative)
}

// IsDependency reports whether a name leads through a folder that a package manager fills.
func IsDependency(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), isInstalled)
}

func isInstalled(folder string) bool { return folder == "node_modules" || folder == "site-packages" }

func (f Files) isPrivate(path string) bool {
	home, _ := os.UserHomeDir() // without one, the other tests still hold
	hasPrivateName := func(name string) bool { return name != ".." && rules.IsPrivateName(name) }
	switch {
	case slices.Contains(f.Hidden, path) || rules.IsSensitivePath(path, home):
		return true
	case !f.IsOwn(path):
		return false
	}
	return !f.IsProject && filepath.Ext(path) == ".json" || slices.ContainsFunc(strings.Split(f.Name(path), "/"), hasPrivateName)
}
