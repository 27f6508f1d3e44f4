//go:build unix

package wasi

import (
	"syscall"
	"time"
)

// limitCPU has the kernel end this process. Unlike wall time, that does not depend on how busy the machine is.
func limitCPU(limit time.Duration) {
	var rlimit syscall.Rlimit
	setSeconds(&rlimit.Cur, limit)
	setSeconds(&rlimit.Max, limit)
	_ = syscall.Setrlimit(syscall.RLIMIT_CPU, &rlimit) // it fails only if the limit is lower already
}

// setSeconds is for a field whose type differs among systems.
func setSeconds[T int64 | uint64](field *T, d time.Duration) { *field = T(d / time.Second) }
