package memfs

import (
	"io"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// A file is a node that is open.
type file struct{ *Node }

func (f file) Stream() io.ReadWriter { return f.Device }

func (f file) Stat() (vfs.Info, error) { return f.info(), nil }

func (f file) List() ([]vfs.Entry, error) {
	nodes := f.Node.List()
	entries := make([]vfs.Entry, len(nodes))
	for i, entry := range nodes {
		entries[i] = vfs.Entry{Name: entry.Name, Kind: entry.Node.Kind(), Inode: entry.Node.Inode}
	}
	return entries, nil
}

func (f file) ReadAt(buffer []byte, offset uint64) (int, error) {
	return f.Node.ReadAt(buffer, offset), nil
}

func (f file) WriteAt(data []byte, offset uint64) (int, error) {
	end := offset + uint64(len(data))
	if end < offset {
		return 0, vfs.ErrNoSpace
	}
	if err := f.Resize(max(end, f.Size())); err != nil {
		return 0, err
	}
	return copy(f.content[offset:], data), nil
}

func (f file) SetTimes(times vfs.Times) error {
	if !f.writable() {
		return vfs.ErrReadOnly
	}
	if !times.Modified.IsZero() {
		f.Modified = uint64(times.Modified.UnixNano())
	}
	return nil
}

func (file) Sync() error { return nil }

func (f file) Close() error {
	f.opens--
	f.releaseIfGone()
	return nil
}
