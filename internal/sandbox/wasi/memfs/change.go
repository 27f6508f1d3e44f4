package memfs

import (
	"path"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// nodeSpace is charged for each file or folder that the tool makes, so that
// empty ones are not free.
const nodeSpace = 1024

// create makes an empty file or folder.
func (fs *FS) create(name string, dir bool) (*Node, error) {
	if _, err := fs.Lookup(name); err == nil {
		return nil, vfs.ErrExist
	}
	parent, err := fs.writableParent(name)
	if err != nil {
		return nil, err
	}
	if err := fs.take(nodeSpace); err != nil {
		return nil, err
	}
	n := fs.newNode(writable, dir)
	n.charged = nodeSpace
	parent.attach(path.Base(name), n)
	return n, nil
}

// Remove removes a file, or an empty folder.
func (fs *FS) Remove(name string, dir bool) error {
	n, err := fs.movable(name)
	if err != nil {
		return err
	}
	if err := n.checkRemoval(dir); err != nil {
		return err
	}
	n.remove()
	return nil
}

// Rename moves a file or folder, and replaces what is in its way.
func (fs *FS) Rename(from, to string) error {
	parent, err := fs.writableParent(to)
	if err != nil {
		return err
	}
	n, err := fs.movable(from)
	switch {
	case err != nil || from == to:
		return err
	case strings.HasPrefix(to, from+"/"):
		return vfs.ErrInvalid
	}
	if _, err := fs.Lookup(to); err == nil {
		if err := fs.Remove(to, n.IsDir()); err != nil {
			return err
		}
	}
	n.detach()
	parent.attach(path.Base(to), n)
	return nil
}

func (fs *FS) movable(name string) (*Node, error) {
	if _, err := fs.writableParent(name); err != nil {
		return nil, err
	}
	return fs.lookupWritable(name)
}

func (n *Node) checkRemoval(dir bool) error {
	switch {
	case n.IsDir() && !dir:
		return vfs.ErrIsDir
	case !n.IsDir() && dir:
		return vfs.ErrNotDir
	case len(n.children) > 0:
		return vfs.ErrNotEmpty
	}
	return nil
}
