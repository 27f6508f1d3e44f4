package memfs

import (
	"path"
	"strings"
	"syscall"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// nodeSpace is charged for each file or folder that the tool makes, so that
// empty ones are not free.
const nodeSpace = 1024

// Open keeps a file's space charged until it is closed, even if it is removed.
func (fs *FS) Open(name string, mode vfs.Mode) (vfs.File, error) {
	n, err := fs.lookup(name)
	switch {
	case err == nil:
		err = mode.Check(n.Kind(), n.access == writable)
		if err == nil && mode.Truncate {
			err = n.Resize(0)
		}
	case mode.Create:
		n, err = fs.create(name, false)
	case mode.Changes():
		n, err = fs.lookupWritable(name) // for the error of a write
	}
	if err != nil {
		return nil, err
	}
	n.opens++
	return n, nil
}

// Mkdir makes an empty folder.
func (fs *FS) Mkdir(name string) error {
	_, err := fs.create(name, true)
	return err
}

// SetTimes keeps only the time of modification.
func (fs *FS) SetTimes(name string, times vfs.Times) error {
	n, err := fs.lookupWritable(name)
	if err != nil {
		return err
	}
	return n.SetTimes(times)
}

// CheckChange returns the reason, if any, why the folder that holds name cannot be changed.
func (fs *FS) CheckChange(name string) error {
	_, err := fs.writableParent(name)
	return err
}

// create makes an empty file or folder.
func (fs *FS) create(name string, dir bool) (*node, error) {
	if _, err := fs.lookup(name); err == nil {
		return nil, syscall.EEXIST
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
	switch {
	case err != nil:
		return err
	case n.isDir() && !dir:
		return syscall.EISDIR
	case !n.isDir() && dir:
		return syscall.ENOTDIR
	case len(n.children) > 0:
		return syscall.ENOTEMPTY
	}
	n.detach()
	n.removed = true
	n.releaseIfGone()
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
		return syscall.EINVAL
	}
	if _, err := fs.lookup(to); err == nil {
		if err := fs.Remove(to, n.isDir()); err != nil {
			return err
		}
	}
	n.detach()
	parent.attach(path.Base(to), n)
	return nil
}

func (fs *FS) movable(name string) (*node, error) {
	if _, err := fs.writableParent(name); err != nil {
		return nil, err
	}
	return fs.lookupWritable(name)
}
