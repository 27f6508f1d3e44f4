package wasi

import (
	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/memfs"
)

// fileType is "unknown" for streams and devices, as for pipes elsewhere. C
// takes a character device that cannot seek for a terminal.
func fileType(n *memfs.Node) byte {
	const unknown, directory, regular = 0, 3, 4
	switch {
	case n == nil || n.Device != nil:
		return unknown
	case n.IsDir():
		return directory
	}
	return regular
}

func (p *process) putFilestat(address uint32, n *memfs.Node) {
	stat := p.memory.zeroed(address, 64)
	if n == nil {
		return
	}
	const deviceID, links = 1, 1
	for i, field := range []uint64{deviceID, n.Inode, uint64(fileType(n)), links, n.Size(), n.Modified, n.Modified, n.Modified} {
		le.PutUint64(stat[8*i:], field)
	}
}

func (p *process) fdFilestatGet(d *descriptor, c *call) errno {
	p.putFilestat(c.u32(1), d.node)
	return success
}

func (p *process) fdFilestatSetSize(d *descriptor, c *call) errno {
	return p.resize(d, c.args[1], true)
}

func (p *process) fdAllocate(d *descriptor, c *call) errno {
	end := c.args[1] + c.args[2]
	if end < c.args[1] {
		return eInval
	}
	return p.resize(d, end, false)
}

func (p *process) resize(d *descriptor, size uint64, mayShrink bool) errno {
	switch {
	case d.stream != nil:
		return eInval
	case !d.writable:
		return eBadf
	case size <= d.node.Size() && !mayShrink:
		return success
	}
	added := size - min(size, d.node.Size())
	code := p.errno(d.node.Resize(size))
	p.spendOnBytes(added)
	return code
}

func (p *process) fdFilestatSetTimes(d *descriptor, c *call) errno {
	switch {
	case d.node == nil:
		return eInval
	case !d.node.Writable():
		return p.record(c, sandboxscan.EventWrite, d.node.Path(), memfs.ErrReadOnly)
	}
	p.setModified(d.node, c.args[2], c.u32(3))
	return success
}

func (p *process) setModified(n *memfs.Node, to uint64, flags uint32) {
	const given, now = 1 << 2, 1 << 3
	if flags&now != 0 {
		n.Modified = p.now()
	} else if flags&given != 0 {
		n.Modified = to
	}
}

func (p *process) fdReaddir(d *descriptor, c *call) errno {
	const headerSize, fuelPerEntry = 24, 100
	if d.node == nil || !d.node.IsDir() {
		return eNotDir
	}
	buffer, cookie := p.memory.slice(c.u32(1), uint64(c.u32(2))), c.args[3]
	if cookie == 0 || d.listing == nil {
		d.listing = d.node.List()
		p.spend(uint64(len(d.listing)) * fuelPerEntry)
	}
	used := 0
	for ; cookie < uint64(len(d.listing)) && used < len(buffer); cookie++ {
		entry := d.listing[cookie]
		var header [headerSize]byte
		le.PutUint64(header[0:], cookie+1)
		le.PutUint64(header[8:], entry.Node.Inode)
		le.PutUint32(header[16:], uint32(len(entry.Name)))
		header[20] = fileType(entry.Node)
		// An entry is cut short to fill the buffer, which tells the tool that there is more.
		used += copy(buffer[used:], header[:])
		used += copy(buffer[used:], entry.Name)
	}
	p.spendOnBytes(uint64(used))
	p.memory.putU32(c.u32(4), uint32(used))
	return success
}
