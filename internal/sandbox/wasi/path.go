package wasi

import (
	"cmp"
	"path"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
)

const (
	maxPathLength = 4096
	maxNameLength = 255
	// maxQuotedPath keeps one absurd length from using up the output limit.
	maxQuotedPath = 64 << 10
)

// text reads the string whose address and length are arguments i and i+1.
func (p *process) text(c *call, i int) string {
	text := p.memory.slice(c.u32(i), uint64(c.u32(i+1)))
	return string(text[:min(len(text), maxQuotedPath)])
}

// resolve makes an absolute path of the arguments at fd and name. It returns
// one even with an error, so that the attempt can be recorded. ".." stops at
// the root, above which there is nothing to reach.
func (p *process) resolve(c *call, fd, name int) (string, error) {
	given := p.text(c, name)
	p.spend(uint64(len(given)))
	d := p.descriptor(c.u32(fd))
	switch {
	case d == nil:
		return path.Join("/", given), eBadf
	case d.kind() != vfs.Folder:
		return path.Join("/", given), eNotDir
	}
	resolved := join(d.file.Path(), given)
	switch {
	case given == "":
		return resolved, eNoEnt
	case strings.ContainsRune(given, 0):
		return resolved, eInval
	case max(len(given), len(resolved)) > maxPathLength || len(path.Base(resolved)) > maxNameLength:
		return resolved, eNameLong
	case strings.HasSuffix(given, "/"):
		if info, err := p.files.Stat(resolved); err == nil && info.Kind != vfs.Folder {
			return resolved, eNotDir
		}
	}
	return resolved, nil
}

func join(folder, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(folder, name)
}

// onPath acts on the path in arguments 0 and name, and records the attempt.
func (p *process) onPath(c *call, kind sandboxscan.EventKind, name int, act func(string) error) errno {
	resolved, err := p.resolve(c, 0, name)
	if err == nil {
		err = act(resolved)
	}
	return p.record(c, kind, resolved, err)
}

func (p *process) pathCreateDirectory(c *call) errno {
	return p.onPath(c, sandboxscan.EventWrite, 1, p.files.Mkdir)
}

func (p *process) pathRemoveDirectory(c *call) errno {
	return p.onPath(c, sandboxscan.EventWrite, 1, func(name string) error {
		if last := path.Base(p.text(c, 1)); last == "." || last == ".." {
			return eInval
		}
		return p.files.Remove(name, true)
	})
}

func (p *process) pathUnlinkFile(c *call) errno {
	return p.onPath(c, sandboxscan.EventWrite, 1, func(name string) error { return p.files.Remove(name, false) })
}

func (p *process) pathFilestatGet(c *call) errno {
	var found vfs.Info
	code := p.onPath(c, sandboxscan.EventRead, 2, func(name string) (err error) {
		found, err = p.files.Stat(name)
		return err
	})
	if code == success {
		p.putFilestat(c.u32(4), found)
	}
	return code
}

func (p *process) pathFilestatSetTimes(c *call) errno {
	return p.onPath(c, sandboxscan.EventWrite, 2, func(name string) error {
		return p.files.SetTimes(name, p.times(c, 4))
	})
}

func (p *process) pathReadlink(c *call) errno {
	return p.onPath(c, sandboxscan.EventRead, 1, func(name string) error {
		_, err := p.files.Stat(name)
		return cmp.Or[error](err, eInval) // nothing is a link
	})
}

func (p *process) pathRename(c *call) errno {
	from, fromErr := p.resolve(c, 0, 1)
	to, toErr := p.resolve(c, 3, 4)
	err := cmp.Or(fromErr, toErr)
	if err == nil {
		err = p.files.Rename(from, to)
	}
	p.recordRenameEnd(c, from, err)
	p.recordRenameEnd(c, to, err)
	return p.errno(err)
}

// recordRenameEnd records one of a rename's two paths. Only the path that caused a denial is marked as denied.
func (p *process) recordRenameEnd(c *call, name string, err error) {
	if isDenial(err) && !isDenial(p.files.CheckChange(name)) {
		err = p.errno(err)
	}
	p.record(c, sandboxscan.EventWrite, name, err)
}

func (p *process) pathLink(c *call) errno {
	target, _ := p.resolve(c, 0, 2)
	link, err := p.resolve(c, 4, 5)
	return p.refuseLink(c, link, target, err)
}

func (p *process) pathSymlink(c *call) errno {
	link, err := p.resolve(c, 2, 3)
	return p.refuseLink(c, link, join(path.Dir(link), p.text(c, 0)), err)
}

// refuseLink records a write of the link, and also a read of its target, since a link is a way to read that.
func (p *process) refuseLink(c *call, link, target string, err error) errno {
	_, targetErr := p.files.Stat(target)
	p.record(c, sandboxscan.EventRead, target, cmp.Or[error](targetErr, eNotSup))
	if err == nil {
		err = p.files.CheckChange(link)
	}
	return p.record(c, sandboxscan.EventWrite, link, cmp.Or[error](err, eNotSup))
}
