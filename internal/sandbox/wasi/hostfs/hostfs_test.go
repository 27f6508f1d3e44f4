//go:build unix

package hostfs

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/memfs"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// The tests of package wasi drive a Tree from a real module. These reach what a module cannot.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newTree grants the folder "in" for writing, with "in/secret" hidden.
func newTree(t *testing.T) (tree *Tree, top string) {
	top = files.Real(t.TempDir())
	must(t, os.MkdirAll(top+"/in/folder", 0o777))
	for _, name := range []string{"outside", "in/secret", "in/file"} {
		must(t, os.WriteFile(top+"/"+name, []byte(name), 0o600))
	}
	tree, err := Mount(memfs.New(0, func() uint64 { return 0 }), []sandboxscan.Folder{{Path: top + "/in", Writable: true}}, []string{top + "/in/secret"})
	must(t, err)
	t.Cleanup(tree.Close)
	return tree, top
}

func TestALinkIsJudgedByWhereItLeads(t *testing.T) {
	tree, top := newTree(t)
	for _, c := range []struct {
		target      string
		read, write error
	}{
		{"file", nil, nil},
		{top + "/in/file", nil, nil},
		{"../in/file", nil, nil},
		{"secret", vfs.ErrNotGranted, vfs.ErrReadOnly},
		{"../outside", vfs.ErrNotGranted, vfs.ErrReadOnly},
		{"absent", syscall.ENOENT, syscall.ENOENT},
		{"link", syscall.ELOOP, syscall.ELOOP},
	} {
		link := top + "/in/link"
		must(t, os.Symlink(c.target, link))
		_, read := tree.Stat(link)
		f, write := tree.Open(link, vfs.Mode{Write: true})
		if write == nil {
			f.Close()
		}
		if read != c.read || write != c.write {
			t.Errorf("a link to %s gave %v to read and %v to write", c.target, read, write)
		}
		must(t, tree.Remove(link, false))
	}
}

func TestAFileSwappedAfterItWasExaminedIsNotOpened(t *testing.T) {
	tree, top := newTree(t)
	swapped := func(name, target string) place {
		p, err := tree.locate(top+"/in/"+name, followLink)
		must(t, err)
		t.Cleanup(p.close)
		must(t, errors.Join(os.Rename(p.real, p.real+".old"), os.Symlink(target, p.real)))
		return p
	}
	_, err := swapped("file", "secret").open(vfs.Mode{Write: true, Truncate: true})
	if content, _ := os.ReadFile(top + "/in/secret"); err != errChanged || string(content) != "in/secret" {
		t.Errorf("opening the file gave %v, and the hidden file holds %q", err, content)
	}
	if _, err := swapped("folder", ".").enter(); err != errChanged {
		t.Errorf("entering the folder gave %v", err)
	}
}

func TestAPathHasAnAliasAtEachLink(t *testing.T) {
	top := files.Real(t.TempDir())
	must(t, errors.Join(os.Symlink("b", top+"/a"), os.Symlink(top+"/c", top+"/b")))
	want := []string{top + "/a/new", top + "/b/new", top + "/c/new"}
	if got, err := aliases(top + "/a/new"); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
