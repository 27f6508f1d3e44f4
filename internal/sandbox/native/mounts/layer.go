package mounts

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
)

// Touches reports whether a folder holds any of the host's files, or lies among them.
func (n Needs) Touches(folder string) bool {
	return slices.ContainsFunc(slices.Concat(n.Binds, n.Copies), func(path string) bool {
		return files.Within(path, folder) || files.Within(folder, path)
	})
}

// layer lets a server write in the folders of its own code, and in the one where it starts.
func (f *finder) layer(args []string) (l jail.Layer) {
	l.Empty = []string{f.Dir}
	for _, c := range f.Code {
		switch {
		case !isFolder(c.Path):
			l.Empty = append(l.Empty, filepath.Dir(c.Path))
		case f.shows(c.Path):
			l.Overlaid = append(l.Overlaid, c.Path)
		default:
			l.Empty = append(l.Empty, c.Path)
			for _, part := range f.Binds {
				if files.Within(part, c.Path) && isFolder(part) {
					l.Overlaid = append(l.Overlaid, part)
				}
			}
		}
	}
	l.Empty = outermost(slices.DeleteFunc(l.Empty, func(folder string) bool { return f.shows(folder) || isReserved(folder) }))
	l.Overlaid = outermost(l.Overlaid)
	f.handOver(&l, f.packages(args))
	return l
}

var pythonImport = regexp.MustCompile(`(?m)^from (\w+)`)

// packages returns the folders that hold the server itself, as against what it depends on.
func (f *finder) packages(args []string) (folders []string) {
	var modules []string
	if i := slices.Index(args, "-m"); i >= 0 && i+1 < len(args) {
		modules = append(modules, "from "+args[i+1])
	}
	for _, c := range f.Code {
		if c.private != nil && isFolder(c.Path) {
			folders = append(folders, c.Path)
		} else if !isFolder(c.Path) {
			folders, modules = append(folders, filepath.Dir(c.Path), f.projectOf(filepath.Dir(c.Path))), append(modules, string(head(c.Path)))
		}
	}
	for _, c := range f.Code {
		if filepath.Base(c.Path) != "site-packages" {
			continue
		}
		for _, text := range modules {
			for _, match := range pythonImport.FindAllStringSubmatch(text, -1) {
				folders = append(folders, files.Real(filepath.Join(c.Path, match[1])))
			}
		}
	}
	return folders
}

// handOver lists the folders and small data files nearest to the top of each package. The jail's
// user may not own them on the host, and a file that is mounted by itself could not be replaced.
func (f *finder) handOver(l *jail.Layer, queue []string) {
	const mostFolders, mostFiles, mostBytes = 64, 32, 1 << 20
	var size int64
	for ; len(queue) > 0 && len(l.Folders) < mostFolders; queue = queue[1:] {
		folder := queue[0]
		info, err := os.Lstat(folder)
		isShown := err == nil && info.IsDir() && f.Touches(folder) && (isReadable(info) || !f.shows(folder))
		isLayered := withinAny(folder, l.Overlaid) || withinAny(folder, l.Empty) && !f.shows(folder)
		if !isShown || !isLayered || f.isShared(folder) || slices.Contains(l.Folders, folder) {
			continue
		}
		l.Folders = append(l.Folders, folder)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if entry.IsDir() && !IsInstalled(entry.Name()) {
				queue = append(queue, path)
			}
			info, err := entry.Info()
			if err != nil || !info.Mode().IsRegular() || !slices.Contains(rules.Mounts("data"), filepath.Ext(path)) {
				continue
			}
			mayRead := slices.Contains(f.Copies, path) || f.shows(path) && isReadable(info)
			if mayRead && len(l.Files) < mostFiles && size+info.Size() <= mostBytes {
				l.Files, size = append(l.Files, path), size+info.Size()
			}
		}
	}
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(path, folder) })
}
