package hostfs

import (
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

// locateToWrite is locate, but makes a denied write of a path that is out of reach.
func (h *host) locateToWrite(name string, last lastLink) (place, error) {
	p, err := h.locate(name, last)
	if err == vfs.ErrNotGranted || err != nil && !h.writable(h.unalias(name)) {
		err = vfs.ErrReadOnly
	}
	return p, err
}

func (h *host) locateToMove(name string) (place, error) {
	p, err := h.locateToWrite(name, keepLink)
	if err == nil && !h.movable(p.real) {
		p.close()
		return place{}, vfs.ErrReadOnly
	}
	return p, err
}

func (h *host) checkChange(name string) error {
	p, err := h.locateToMove(name)
	if err == nil {
		p.close()
	}
	return err
}

func (h *host) mkdir(name string) error {
	p, err := h.locateToWrite(name, keepLink)
	if err != nil {
		return err
	}
	defer p.close()
	switch {
	case p.info != nil:
		return vfs.ErrExist
	case !h.writable(p.real):
		return vfs.ErrReadOnly
	}
	return p.folder.Mkdir(p.name, 0o777)
}

func (h *host) setTimes(name string, times vfs.Times) error {
	p, err := h.locateToWrite(name, followLink)
	if err != nil {
		return err
	}
	defer p.close()
	if !h.writable(p.real) {
		return vfs.ErrReadOnly
	}
	return p.folder.Chtimes(p.name, times.Accessed, times.Modified)
}

func (h *host) remove(name string, dir bool) error {
	p, err := h.locateToMove(name)
	if err != nil {
		return err
	}
	defer p.close()
	switch {
	case p.info == nil:
		return vfs.ErrNotExist
	case p.info.IsDir() && !dir:
		return vfs.ErrIsDir
	case !p.info.IsDir() && dir:
		return vfs.ErrNotDir
	}
	return p.folder.Remove(p.name)
}

func (h *host) rename(from, to string) error {
	target, err := h.locateToMove(to)
	if err != nil {
		return err
	}
	defer target.close()
	source, err := h.locateToMove(from)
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

// keepPrivate leaves a file that was replaced open to no more users than it was.
// WASI has no modes, so the tool cannot see to that itself.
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
