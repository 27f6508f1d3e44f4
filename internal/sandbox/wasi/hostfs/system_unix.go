//go:build unix

package hostfs

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

var errUnsupported error

func identity(info fs.FileInfo) (volume, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return uint64(stat.Dev), uint64(stat.Ino)
}

// move is a rename between two roots, which [os.Root] lacks. It follows no link.
func move(source, target place) error {
	from, err := source.folder.Open(".")
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := target.folder.Open(".")
	if err != nil {
		return err
	}
	defer to.Close()
	return unix.Renameat(int(from.Fd()), source.name, int(to.Fd()), target.name)
}
