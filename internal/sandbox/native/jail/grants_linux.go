package jail

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// folders mounts the host's folders that were granted, each before any that lie inside it.
func (b *builder) folders(folders []sandboxscan.Folder) {
	slices.SortFunc(folders, func(x, y sandboxscan.Folder) int { return strings.Compare(x.Path, y.Path) })
	for _, f := range folders {
		if f.Writable {
			b.bind(hostRoot+f.Path, f.Path)
			b.restrict("granting "+f.Path, f.Path, unix.AT_RECURSIVE, unprivileged)
		} else {
			b.bindReadOnly(hostRoot+f.Path, f.Path)
		}
	}
}

// cover mounts an empty file or folder over each hidden path that lies in a granted folder.
func (b *builder) cover(hidden []string, folders []sandboxscan.Folder) {
	const emptyFile = "/empty-file"
	b.do("making a file", func() error { return os.WriteFile(emptyFile, nil, 0o444) })
	isGranted := func(path string) bool {
		return slices.ContainsFunc(folders, func(f sandboxscan.Folder) bool { return files.Within(path, f.Path) })
	}
	for _, path := range hidden {
		info, err := os.Stat(newRoot + path)
		if err != nil || !isGranted(path) {
			continue
		}
		// The command could rename a folder above the path, and then put its own file
		// at the path. A mount point cannot be renamed, so each such folder is made one.
		for above := filepath.Dir(path); isGranted(filepath.Dir(above)) && above != "/"; above = filepath.Dir(above) {
			b.bind(newRoot+above, above)
		}
		if info.IsDir() {
			b.bindReadOnly(emptyFolder, path)
		} else {
			b.bindReadOnly(emptyFile, path)
		}
	}
}

// pinned shows copies that are in the jail's own memory, where nothing can change them.
func (b *builder) pinned(p Pinned) {
	b.do("copying its pinned code", func() error { return p.Files.Copy(hostRoot, pinnedRoot) })
	for _, path := range p.Parts {
		if target, err := os.Readlink(pinnedRoot + path); err == nil {
			b.link(path, target)
		} else {
			b.bindReadOnly(pinnedRoot+path, path)
		}
	}
}
