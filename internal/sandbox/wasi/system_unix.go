//go:build unix

package wasi

import (
	"runtime"
	"syscall"
	"time"
)

// spare holds mappings of earlier runs, zeroed for reuse. Clearing a few megabytes is
// far quicker than having the kernel supply each page again.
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

// release keeps a mapping for reuse if few of its bytes were used, and otherwise unmaps it.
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

// limitCPU has the kernel end this process. Unlike wall time, that does not depend on how busy the machine is.
func limitCPU(limit time.Duration) {
	var rlimit syscall.Rlimit
	setSeconds(&rlimit.Cur, limit)
	setSeconds(&rlimit.Max, limit)
	_ = syscall.Setrlimit(syscall.RLIMIT_CPU, &rlimit) // it fails only if the limit is lower already
}

// setSeconds is for a field whose type differs among systems.
func setSeconds[T int64 | uint64](field *T, d time.Duration) { *field = T(d / time.Second) }
