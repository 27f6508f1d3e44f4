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

// isShowableCode reports whether a path is a script or a project. It judges the
// file that the path leads to, since a link can be given any name.
func (f *finder) isShowableCode(path string) bool {
	real := files.Real(path)
	isProject := hasMarker(real) && !f.isShared(real)
	return exists(real) && !rules.IsSensitivePath(real, f.home) && (isProject || IsCode(real) || len(shebang(real)) > 0)
}

// addOwn lists a path as the server's own code, and shows it unless a pinned copy will be shown.
func (f *finder) addOwn(path string, private func(string) bool) {
	if _, real := f.follow(path); real != "" {
		f.Code = append(f.Code, Code{real, private})
	}
	if !f.pinned {
		f.add(path, private)
	}
}

// addCode shows a script or a package, and the project that it belongs to.
func (f *finder) addCode(path string) {
	_, real := f.follow(path)
	if real == "" {
		return
	}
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
	if project := f.projectOf(folder); !f.isShared(project) {
		f.addOwn(project, f.isPrivate)
	} else {
		f.addLooseCode(folder)
	}
	// Node looks for node_modules in every folder above. A link by that name could
	// lead anywhere, so it counts only if its target is called node_modules too.
	for above := folder; above != "/"; above = filepath.Dir(above) {
		if modules := filepath.Join(above, nodeModules); filepath.Base(files.Real(modules)) == nodeModules {
			f.addOwn(modules, nil)
		}
	}
}

// projectOf returns the nearest folder that has a marker or is shared.
func (f *finder) projectOf(folder string) string {
	for !f.isShared(folder) && !hasMarker(folder) {
		folder = filepath.Dir(folder)
	}
	return folder
}

// addLooseCode shows the code files in a folder that is in no project. Unless the
// folder is shared, it also shows the code in subfolders that are not projects.
func (f *finder) addLooseCode(folder string) {
	isNoCode := func(path string) bool { return f.isPrivate(path) || !isFolder(path) && !IsCode(path) }
	entries, _ := os.ReadDir(folder) // the script itself is shown anyway
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isScript := entry.Type().IsRegular() && IsCode(path)
		isPackage := entry.IsDir() && !f.isShared(folder) && !hasMarker(path) && holdsCode(path)
		if (isScript || isPackage) && !f.isPrivate(path) {
			f.addOwn(path, isNoCode)
		}
	}
}

func holdsCode(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return IsCode(entry.Name()) })
}

// isShared reports whether a folder holds far more than one program's files.
func (f *finder) isShared(folder string) bool {
	return files.Within(f.home, folder) || folder == "/" || slices.Contains(rules.Mounts("shared"), folder)
}

// isPrivate reports whether a file in a project may hold credentials, by its name or by how it starts.
func (f *finder) isPrivate(path string) bool {
	return rules.IsSensitivePath(path, f.home) || isOurs(path) || rules.IsPrivateName(filepath.Base(path))
}

// IsInstalled reports whether a path is, or is in, a folder that holds only what a package manager put there.
func IsInstalled(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool { return slices.Contains(rules.Mounts("installed"), name) })
}

// IsCode reports whether a file's extension is that of code.
func IsCode(path string) bool { return slices.Contains(rules.Mounts("code"), filepath.Ext(path)) }

// hasMarker reports whether a folder has a file such as package.json, which makes it a project.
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
