package hostfs

import (
	"cmp"
	"syscall"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// locateToWrite is locate for a write. Where the tool may not write, it reports
// any failure as a denied write, and so says nothing of what is there.
func (t *Tree) locateToWrite(name string, last lastLink) (place, error) {
	p, err := t.locate(name, last)
	if err == vfs.ErrNotGranted || err != nil && !t.writable(t.unalias(name)) {
		err = vfs.ErrReadOnly
	}
	return p, err
}

func (t *Tree) locateToMove(name string) (place, error) {
	p, err := t.locateToWrite(name, keepLink)
	if err == nil && !t.movable(p.real) {
		p.close()
		return place{}, vfs.ErrReadOnly
	}
	return p, err
}

// CheckChange returns the reason, if any, why name cannot be moved or replaced.
func (t *Tree) CheckChange(name string) error {
	switch {
	case !t.onHost(name) && t.showsBelow(name):
		return vfs.ErrReadOnly
	case !t.onHost(name):
		return t.memory.CheckChange(name)
	}
	p, err := t.locateToMove(name)
	if err == nil {
		p.close()
	}
	return err
}

// Mkdir makes an empty folder.
func (t *Tree) Mkdir(name string) error {
	if !t.onHost(name) {
		return t.memory.Mkdir(name)
	}
	p, err := t.locateToWrite(name, keepLink)
	if err != nil {
		return err
	}
	defer p.close()
	switch {
	case p.info != nil:
		return syscall.EEXIST
	case !t.writable(p.real):
		return vfs.ErrReadOnly
	}
	return p.folder.Mkdir(p.name, 0o777)
}

// SetTimes sets the times of a file or folder.
func (t *Tree) SetTimes(name string, times vfs.Times) error {
	if !t.onHost(name) {
		return t.memory.SetTimes(name, times)
	}
	p, err := t.locateToWrite(name, followLink)
	if err != nil {
		return err
	}
	defer p.close()
	if !t.writable(p.real) {
		return vfs.ErrReadOnly
	}
	return p.folder.Chtimes(p.name, times.Accessed, times.Modified)
}

// Remove removes a file, a link or an empty folder.
func (t *Tree) Remove(name string, dir bool) error {
	switch {
	case !t.onHost(name) && t.showsBelow(name):
		return vfs.ErrReadOnly
	case !t.onHost(name):
		return t.memory.Remove(name, dir)
	}
	p, err := t.locateToMove(name)
	if err != nil {
		return err
	}
	defer p.close()
	switch {
	case p.info == nil:
		return syscall.ENOENT
	case p.info.IsDir() && !dir:
		return syscall.EISDIR
	case !p.info.IsDir() && dir:
		return syscall.ENOTDIR
	}
	return p.folder.Remove(p.name)
}

// Rename treats memory and the host as two devices, between which nothing can be moved.
func (t *Tree) Rename(from, to string) error {
	fromHost, toHost := t.onHost(from), t.onHost(to)
	if fromHost && toHost {
		return t.renameOnHost(from, to)
	}
	if err := cmp.Or(t.CheckChange(to), t.CheckChange(from)); err != nil {
		return err
	}
	if fromHost || toHost {
		return syscall.EXDEV
	}
	return t.memory.Rename(from, to)
}

func (t *Tree) renameOnHost(from, to string) error {
	target, err := t.locateToMove(to)
	if err != nil {
		return err
	}
	defer target.close()
	source, err := t.locateToMove(from)
	if err != nil {
		return err
	}
	defer source.close()
	if err := move(source, target); err != nil {
		return err
	}
	keepPrivate(source, target)
	return nil
}

// keepPrivate makes sure that a file that replaced another is open to no more
// users than the old file was. WASI has no modes, so the tool cannot do that itself.
func keepPrivate(source, target place) {
	if source.info == nil || target.info == nil || !source.info.Mode().IsRegular() || !target.info.Mode().IsRegular() {
		return
	}
	const groupAndOthers = 0o077
	if excess := source.info.Mode() &^ target.info.Mode() & groupAndOthers; excess != 0 {
		// The rename stands even where the file is not ours to change, or has no mode.
		_ = target.folder.Chmod(target.name, source.info.Mode()&^excess)
	}
}
