package hostfs

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// list returns what the tool can see in a folder of the host.
func (t *Tree) list(folder string) ([]vfs.Entry, error) {
	known, err := t.host.contents(folder)
	if err != nil {
		return nil, err
	}
	for _, name := range stepsToward(folder, t.islands) {
		known[name] = nil
	}
	var entries []vfs.Entry
	for _, name := range append([]string{".", ".."}, slices.Sorted(maps.Keys(known))...) {
		var info vfs.Info
		if known[name] != nil {
			info = describe(known[name])
		} else if info, err = t.Stat(path.Join(folder, name)); err != nil {
			continue
		}
		entries = append(entries, vfs.Entry{Name: name, Kind: info.Kind, Inode: info.Inode})
	}
	return entries, nil
}

// contents returns the names in a folder. Those that need a closer look, such as links, have no info.
func (h *host) contents(folder string) (map[string]fs.FileInfo, error) {
	p, err := h.locate(folder, followLink)
	if err != nil {
		return nil, err
	}
	defer p.close()
	if p.info == nil {
		return nil, vfs.ErrNotExist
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
	ruled := stepsToward(p.real, h.hidden)
	known := make(map[string]fs.FileInfo, len(infos))
	for _, info := range infos {
		known[info.Name()] = info
		if !isPlain(info) || slices.ContainsFunc(ruled, func(name string) bool { return alike(name, info.Name()) }) {
			known[info.Name()] = nil
		}
	}
	return known, nil
}
