//go:build unix

package wasi

import (
	"runtime"
	"syscall"
)

// spare holds spaces that are mapped and zero. To clear a few megabytes is far quicker than to fault them in anew.
var spare = make(chan []byte, 2*runtime.GOMAXPROCS(0))

// reserve maps address space that takes memory only as it is touched. So the
// tool's memory grows without copying.
func reserve(size uint64) []byte {
	select {
	case space := <-spare:
		if uint64(len(space)) == size {
			return space
		}
		_ = syscall.Munmap(space) // it fails only for space that we did not map
	default:
	}
	space, err := syscall.Mmap(-1, 0, int(size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return nil
	}
	return space
}

// release takes a space of which only the start was used. If that is large, it is given back at once.
func release(space []byte, used int) {
	const mostKept = 16 << 20
	if used <= mostKept {
		clear(space[:used])
		select {
		case spare <- space:
			return
		default:
		}
	}
	_ = syscall.Munmap(space)
}
