package wasi

import (
	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

const (
	openCreate = 1 << iota
	openDirectory
	openExclusive
	openTruncate
)

func (p *process) pathOpen(c *call) errno {
	mode := openMode(c.u32(4), c.args[5], c.u32(7))
	d := &descriptor{flags: uint16(c.u32(7)), readable: mode.Read, writable: mode.Write}
	kind := sandboxscan.EventRead
	if mode.Changes() || mode.Create {
		kind = sandboxscan.EventWrite
	}
	var fd uint32
	code := p.onPath(c, kind, 2, func(name string) (err error) {
		fd, err = p.freeDescriptor()
		if err != nil {
			return err
		}
		if mode.Create && mode.Folder {
			return eInval
		}
		d.file, err = p.files.Open(name, mode)
		if err == nil {
			d.stream, p.descriptors[fd] = d.file.Stream(), d
		}
		return err
	})
	if code == success {
		p.memory.putU32(c.u32(8), fd)
	}
	return code
}

func openMode(flags uint32, rights uint64, descriptorFlags uint32) vfs.Mode {
	mode := vfs.Mode{
		Append:    descriptorFlags&flagAppend != 0,
		Create:    flags&openCreate != 0,
		Exclusive: flags&openExclusive != 0,
		Truncate:  flags&openTruncate != 0,
		Folder:    flags&openDirectory != 0,
	}
	// Some tools ask a folder for every right, to pass on to its files.
	mode.Write = !mode.Folder && (rights&rightWrite != 0 || (mode.Create || mode.Truncate) && rights&rightRead == 0)
	mode.Read = rights&(rightRead|rightReaddir) != 0 || !mode.Write
	return mode
}
