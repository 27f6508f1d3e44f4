// Package memfs holds the files that last for one run: a [vfs.Tree] in memory
// that knows what was granted. It has no links, so a path means what it says.
//
// Every path given to it must be absolute and clean.
package memfs

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

type access int

const (
	// A passage lies above a grant. It can be listed, and holds nothing else.
	passage access = iota
	readOnly
	writable
)

// An FS is not safe for concurrent use.
type FS struct {
	root   *Node
	free   uint64
	inodes uint64
	grants []string
	now    func() uint64
}

// New returns an empty root, to which a tool may add space bytes. Changes are
// stamped with the nanoseconds that now returns.
func New(space uint64, now func() uint64) *FS {
	fs := &FS{free: space, now: now}
	fs.root = fs.newNode(passage, true)
	return fs
}

func (fs *FS) newNode(access access, dir bool) *Node {
	fs.inodes++
	n := &Node{Inode: fs.inodes, Modified: fs.now(), fs: fs, access: access}
	if dir {
		n.children = map[string]*Node{}
	}
	return n
}

// Root returns the folder "/".
func (fs *FS) Root() *Node { return fs.root }

// GrantFolder makes a folder and grants all below it. Grant a folder before
// what it holds, which inherits from it.
func (fs *FS) GrantFolder(name string, write bool) error {
	n, err := fs.grant(name, true)
	if err != nil {
		return err
	}
	n.access = readOnly
	if write {
		n.access = writable
	}
	return nil
}

// GrantFile makes a readable file. Its content is copied before any change.
func (fs *FS) GrantFile(name string, content []byte) error {
	n, err := fs.grant(name, false)
	if err != nil {
		return err
	}
	n.access, n.content, n.shared = max(n.access, readOnly), content, true
	return nil
}

// GrantDevice makes a file whose reads and writes go to a device.
func (fs *FS) GrantDevice(name string, device io.ReadWriter) error {
	n, err := fs.grant(name, false)
	if err != nil {
		return err
	}
	n.access, n.Device = writable, device
	return nil
}

// Grants returns the paths of the folders, files and devices granted so far.
func (fs *FS) Grants() []string { return fs.grants }

func (fs *FS) grant(name string, dir bool) (*Node, error) {
	if !path.IsAbs(name) || path.Clean(name) != name {
		return nil, fmt.Errorf("%q is not a clean absolute path", name)
	}
	n, missing := fs.walk(name)
	for ; len(missing) > 0 && n.IsDir(); missing = missing[1:] {
		child := fs.newNode(n.access, dir || len(missing) > 1)
		n.attach(missing[0], child)
		n = child
	}
	if len(missing) > 0 || n.IsDir() != dir {
		return nil, fmt.Errorf("%q is both a file and a folder", n.Path())
	}
	fs.grants = append(fs.grants, name)
	return n, nil
}

// walk returns the deepest node on a path and the names that are left.
func (fs *FS) walk(name string) (n *Node, missing []string) {
	n = fs.root
	missing = strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
	for len(missing) > 0 && n.children[missing[0]] != nil {
		n, missing = n.children[missing[0]], missing[1:]
	}
	return n, missing
}

// Lookup finds a file or folder.
func (fs *FS) Lookup(name string) (*Node, error) {
	switch n, missing := fs.walk(name); {
	case len(missing) == 0:
		return n, nil
	case n.access == passage:
		return nil, vfs.ErrNotGranted
	case !n.IsDir():
		return nil, vfs.ErrNotDir
	}
	return nil, vfs.ErrNotExist
}

// lookupWritable finds a file or folder that the tool may change.
func (fs *FS) lookupWritable(name string) (*Node, error) {
	if n, _ := fs.walk(name); n.access != writable {
		return nil, vfs.ErrReadOnly
	}
	return fs.Lookup(name)
}

// writableParent finds the folder in which the tool wants to add or remove name.
func (fs *FS) writableParent(name string) (*Node, error) {
	parent, err := fs.lookupWritable(path.Dir(name))
	switch {
	case err != nil:
		return nil, err
	case !parent.IsDir():
		return nil, vfs.ErrNotDir
	case name == "/":
		return nil, vfs.ErrInvalid
	}
	return parent, nil
}

func (fs *FS) take(bytes uint64) error {
	if bytes > fs.free {
		return vfs.ErrNoSpace
	}
	fs.free -= bytes
	return nil
}
