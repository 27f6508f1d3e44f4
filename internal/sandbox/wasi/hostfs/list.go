package hostfs

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"syscall"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// list returns what the tool can see in a folder of the host.
func (t *Tree) list(folder string) ([]vfs.Entry, error) {
	known, err := t.contents(folder)
	if err != nil {
		return nil, err
	}
	for _, name := range stepsToward(folder, t.islands) {
		known[name] = nil
	}
	var entries []vfs.Entry
	for _, name := range append([]string{".", ".."}, slices.Sorted(maps.Keys(known))...) {
		var info vfs.Info
		var unseen error
		if known[name] != nil {
			info = describe(known[name])
		} else {
			info, unseen = t.Stat(path.Join(folder, name))
		}
		if unseen == nil {
			entries = append(entries, vfs.Entry{Name: name, Kind: info.Kind, Inode: info.Inode})
		}
	}
	return entries, nil
}

// contents returns the names in a folder. A name has no info if it must be looked
// up like any path: a link, a special file, or a name that may be hidden.
func (t *Tree) contents(folder string) (map[string]fs.FileInfo, error) {
	p, err := t.locate(folder, followLink)
	if err != nil {
		return nil, err
	}
	defer p.close()
	if p.info == nil {
		return nil, syscall.ENOENT
	}
	handle, err := p.open(vfs.Mode{Read: true})
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	infos, err := handle.Readdir(0)
	if err != nil {
		return nil, err
	}
	ruled := stepsToward(p.real, t.hidden)
	known := make(map[string]fs.FileInfo, len(infos))
	for _, info := range infos {
		known[info.Name()] = info
		if !isPlain(info) || slices.ContainsFunc(ruled, func(name string) bool { return alike(name, info.Name()) }) {
			known[info.Name()] = nil
		}
	}
	return known, nil
}
