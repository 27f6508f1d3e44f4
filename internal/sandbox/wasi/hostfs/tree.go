// Package hostfs lays folders and files of the host over a tree in memory.
//
// It follows links itself, a name at a time and through [os.Root], so that what
// may be seen or changed is always judged by a file's real path. A link is
// shown as what it leads to, if that is granted too.
package hostfs

import (
	"cmp"
	"fmt"
	"slices"
	"syscall"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/memfs"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// A Tree sends each path to the host or to memory, whichever has the deepest
// grant above it. The host wins a tie.
type Tree struct {
	memory *memfs.FS
	host   *host
	// islands are what was granted in memory, below a folder of the host.
	islands []string
}

// Mount shows each folder or file at its own path, but for the hidden paths.
func Mount(memory *memfs.FS, folders []sandboxscan.Folder, hide []string) (*Tree, error) {
	h, err := newHost(folders, hide)
	if err != nil {
		return nil, err
	}
	t := &Tree{memory: memory, host: h}
	for _, name := range memory.Grants() {
		if g := h.shownAt(name); g != nil && g.shown != name {
			t.islands = append(t.islands, name)
		}
	}
	for _, g := range h.grants {
		if err := g.addMountPoint(memory); err != nil {
			t.Close()
			return nil, fmt.Errorf("cannot show %s: %w", g.shown, err)
		}
	}
	return t, nil
}

// Close lets go of the host's folders. Open files are closed apart.
func (t *Tree) Close() { t.host.close() }

func (t *Tree) onHost(name string) bool {
	g := t.host.shownAt(name)
	return g != nil && !slices.ContainsFunc(t.islands, func(island string) bool {
		return len(island) > len(g.shown) && files.Within(name, island)
	})
}

// Stat describes a file or folder.
func (t *Tree) Stat(name string) (vfs.Info, error) {
	if t.onHost(name) {
		if info, err := t.host.stat(name); err == nil || !holdsAny(name, t.islands) {
			return info, err
		}
	}
	return t.memory.Stat(name)
}

// Open opens a file or folder.
func (t *Tree) Open(name string, mode vfs.Mode) (vfs.File, error) {
	if t.onHost(name) {
		f, err := t.host.open(name, mode)
		if err == nil {
			f.tree = t
			return f, nil
		}
		// The host need not have the folders on the way to an island.
		if !holdsAny(name, t.islands) {
			return nil, err
		}
	}
	return t.memory.Open(name, mode)
}

// Mkdir makes an empty folder.
func (t *Tree) Mkdir(name string) error {
	if t.onHost(name) {
		return t.host.mkdir(name)
	}
	return t.memory.Mkdir(name)
}

// SetTimes sets the times of a file or folder.
func (t *Tree) SetTimes(name string, times vfs.Times) error {
	if t.onHost(name) {
		return t.host.setTimes(name, times)
	}
	return t.memory.SetTimes(name, times)
}

// Remove removes a file, a link or an empty folder.
func (t *Tree) Remove(name string, dir bool) error {
	switch {
	case t.onHost(name):
		return t.host.remove(name, dir)
	case t.host.showsBelow(name):
		return vfs.ErrReadOnly
	}
	return t.memory.Remove(name, dir)
}

// Rename takes memory and the host for two devices.
func (t *Tree) Rename(from, to string) error {
	fromHost, toHost := t.onHost(from), t.onHost(to)
	if fromHost && toHost {
		return t.host.rename(from, to)
	}
	if err := cmp.Or(t.CheckChange(to), t.CheckChange(from)); err != nil {
		return err
	}
	if fromHost || toHost {
		return syscall.EXDEV
	}
	return t.memory.Rename(from, to)
}

// CheckChange returns the reason, if any, why name cannot be moved or replaced.
func (t *Tree) CheckChange(name string) error {
	switch {
	case t.onHost(name):
		return t.host.checkChange(name)
	case t.host.showsBelow(name):
		return vfs.ErrReadOnly
	}
	return t.memory.CheckChange(name)
}
