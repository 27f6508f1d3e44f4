package memfs

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// A Node is a file or a folder.
type Node struct {
	// Inode numbers follow the order in which nodes were made.
	Inode uint64
	// Modified is in nanoseconds since 1970.
	Modified uint64
	// Device, if set, stands in for the content.
	Device io.ReadWriter

	fs       *FS
	parent   *Node
	name     string
	access   access
	children map[string]*Node // nil for a file

	content []byte
	shared  bool   // content is still the world's
	charged uint64 // space to give back when the node is gone
	opens   int
	removed bool
}

// IsDir reports whether n is a folder.
func (n *Node) IsDir() bool { return n.children != nil }

// Kind says whether n is a folder, a device or a regular file.
func (n *Node) Kind() vfs.Kind {
	switch {
	case n.Device != nil:
		return vfs.Device
	case n.IsDir():
		return vfs.Folder
	}
	return vfs.Regular
}

func (n *Node) writable() bool { return n.access == writable }

func (n *Node) info() vfs.Info {
	const volume = 1
	return vfs.Info{Kind: n.Kind(), Volume: volume, Inode: n.Inode, Size: n.Size(), Modified: n.Modified}
}

// Size is the length of a file.
func (n *Node) Size() uint64 { return uint64(len(n.content)) }

// Path returns where n is, or was when it was removed.
func (n *Node) Path() string {
	var names []string
	for ; n.parent != nil; n = n.parent {
		names = append(names, n.name)
	}
	slices.Reverse(names)
	return "/" + strings.Join(names, "/")
}

// An Entry is a line of a folder's listing.
type Entry struct {
	Name string
	Node *Node
}

// List returns ".", ".." and then the folder's contents by name.
func (n *Node) List() []Entry {
	entries := []Entry{{".", n}, {"..", n}}
	if n.parent != nil {
		entries[1].Node = n.parent
	}
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		entries = append(entries, Entry{name, n.children[name]})
	}
	return entries
}

// ReadAt returns the number of bytes read, which is short at the end of the file.
func (n *Node) ReadAt(buffer []byte, offset uint64) int {
	return copy(buffer, n.content[min(offset, n.Size()):])
}

// Resize cuts a file short or extends it with zeros.
func (n *Node) Resize(size uint64) error {
	if !n.writable() {
		return vfs.ErrReadOnly
	}
	if size > n.Size() {
		if err := n.fs.take(size - n.Size()); err != nil {
			return err
		}
		n.charged += size - n.Size()
	} else {
		n.refund(n.Size() - size)
	}
	kept := n.content[:min(size, n.Size())]
	// Refunded space must not stay behind as spare capacity.
	if n.shared || size < uint64(cap(kept))/4 {
		kept, n.shared = append([]byte(nil), kept...), false
	}
	n.content = append(kept, make([]byte, size-uint64(len(kept)))...)
	n.Modified = n.fs.now()
	return nil
}

func (n *Node) attach(name string, child *Node) {
	// The name may be a slice of a much longer path.
	child.parent, child.name = n, strings.Clone(name)
	n.children[child.name] = child
	n.Modified = n.fs.now()
}

func (n *Node) detach() {
	delete(n.parent.children, n.name)
	n.parent.Modified = n.fs.now()
}

func (n *Node) remove() {
	n.detach()
	n.removed = true
	n.releaseIfGone()
}

func (n *Node) releaseIfGone() {
	if n.removed && n.opens == 0 {
		n.refund(n.charged)
		n.content = nil
	}
}

func (n *Node) refund(bytes uint64) {
	bytes = min(bytes, n.charged)
	n.charged -= bytes
	n.fs.free += bytes
}
