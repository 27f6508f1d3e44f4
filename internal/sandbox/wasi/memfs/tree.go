package memfs

import "github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"

var _ vfs.Tree = (*FS)(nil)

// Stat describes a file or folder.
func (fs *FS) Stat(name string) (vfs.Info, error) {
	n, err := fs.Lookup(name)
	if err != nil {
		return vfs.Info{}, err
	}
	return n.info(), nil
}

// Open keeps a file's space charged until it is closed, even if it is removed.
func (fs *FS) Open(name string, mode vfs.Mode) (vfs.File, error) {
	n, err := fs.findOrCreate(name, mode)
	if err != nil {
		return nil, err
	}
	n.opens++
	return file{n}, nil
}

func (fs *FS) findOrCreate(name string, mode vfs.Mode) (*Node, error) {
	n, err := fs.Lookup(name)
	switch {
	case err != nil && mode.Create:
		return fs.create(name, false)
	case err != nil && mode.Changes():
		return fs.lookupWritable(name)
	case err != nil:
		return nil, err
	}
	if err := mode.Check(n.Kind(), n.writable()); err != nil || !mode.Truncate {
		return n, err
	}
	return n, n.Resize(0)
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
	return file{n}.SetTimes(times)
}

// CheckChange returns the reason, if any, why the folder that holds name cannot be changed.
func (fs *FS) CheckChange(name string) error {
	_, err := fs.writableParent(name)
	return err
}
