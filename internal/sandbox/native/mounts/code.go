package mounts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

const nodeModules = "node_modules"

// isShowableCode goes by the file that a path leads to, whatever a link to it is called.
func (f *finder) isShowableCode(path string) bool {
	real := files.Real(path)
	return exists(real) && !rules.IsSensitivePath(real, f.home) && (IsCode(real) || len(shebang(real)) > 0 || hasMarker(real) && !f.isShared(real))
}

// addOwn shows code of the server's own.
func (f *finder) addOwn(path string, private func(string) bool) {
	if names := f.follow(path); len(names) > 0 {
		f.Code = append(f.Code, Code{names[len(names)-1], private})
	}
	if !f.pinned {
		f.add(path, private)
	}
}

// addCode shows a script or a package, and the project that it belongs to.
func (f *finder) addCode(path string) {
	names := f.follow(path)
	if len(names) == 0 {
		return
	}
	real := names[len(names)-1]
	if above, _, installed := strings.Cut(real, "/"+nodeModules+"/"); installed {
		f.addOwn(filepath.Join("/", above, nodeModules), nil)
	} else if isFolder(real) {
		f.addProject(real)
	} else {
		f.addProject(filepath.Dir(real))
	}
	if !isFolder(real) {
		f.addOwn(real, nil)
	}
}

// addProject shows the nearest folder that is marked as a project, without its
// private files. If there is none, the folder may hold anything, and only code is shown.
func (f *finder) addProject(folder string) {
	project := folder
	for !f.isShared(project) && !hasMarker(project) {
		project = filepath.Dir(project)
	}
	if !f.isShared(project) {
		f.addOwn(project, f.isPrivate)
	} else {
		f.addLooseCode(folder)
	}
	// A link by that name could lead anywhere, so it has to lead to its like.
	for above := folder; above != "/"; above = filepath.Dir(above) {
		if modules := filepath.Join(above, nodeModules); filepath.Base(files.Real(modules)) == nodeModules {
			f.addOwn(modules, nil)
		}
	}
}

// addLooseCode shows the code in a folder, and in those of its folders that hold code, unless it is shared.
func (f *finder) addLooseCode(folder string) {
	isNoCode := func(path string) bool { return f.isPrivate(path) || !isFolder(path) && !IsCode(path) }
	entries, _ := os.ReadDir(folder) // the script itself is shown anyway
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if !f.isPrivate(path) && (entry.Type().IsRegular() && IsCode(path) || entry.IsDir() && !f.isShared(folder) && !hasMarker(path) && holdsCode(path)) {
			f.addOwn(path, isNoCode)
		}
	}
}

func holdsCode(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return IsCode(entry.Name()) })
}

// isShared reports whether a folder holds far more than one program's files.
func (c *collector) isShared(folder string) bool {
	return files.Within(c.home, folder) || folder == "/" || slices.Contains(rules.Mounts("shared"), folder)
}

func (c *collector) isPrivate(path string) bool {
	name := filepath.Base(path)
	return rules.IsSensitivePath(path, c.home) || isOurs(path) || slices.ContainsFunc(rules.Mounts("private"), func(pattern string) bool {
		matches, _ := filepath.Match(pattern, strings.ToLower(name))
		return matches
	})
}

// IsInstalled reports whether a path is, or is in, a folder that holds only what a package manager put there.
func IsInstalled(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool { return slices.Contains(rules.Mounts("installed"), name) })
}

// IsCode goes by a file's name.
func IsCode(path string) bool { return slices.Contains(rules.Mounts("code"), filepath.Ext(path)) }

func hasMarker(folder string) bool {
	return slices.ContainsFunc(rules.Mounts("marker"), func(name string) bool { return exists(filepath.Join(folder, name)) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
