package jail

import (
	"errors"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// absentCalls reach into other processes or rare parts of the kernel, hold
// memory that no process is charged for, or hide their arguments from a filter.
// Runtimes do without them when told that there is no such call.
var absentCalls = []uint32{
	unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
	unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG,
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_OPEN_BY_HANDLE_AT,
	unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_MOUNT,
	unix.SYS_MEMFD_CREATE, unix.SYS_SHMGET, unix.SYS_MSGGET,
	unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP,
}

// filterSystemCalls installs the seccomp filter. We assemble it ourselves, since
// go-seccomp-bpf would allow every call made through another instruction set.
func filterSystemCalls(unixSockets bool) error {
	const (
		numberAt, architectureAt, firstArgAt, secondArgAt = 0, 4, 16, 24
		x32Calls                                          = 1 << 30
	)
	architecture, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return errors.New("there is a filter only for amd64 and arm64")
	}
	type block = []bpf.Instruction
	load := func(offset uint32) block { return block{bpf.LoadAbsolute{Off: offset, Size: 4}} }
	fail := func(errno unix.Errno) block {
		return block{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}}
	}
	allow := block{bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}}
	when := func(test bpf.JumpTest, value uint32, then ...block) block {
		body := slices.Concat(then...)
		return append(block{bpf.JumpIf{Cond: test, Val: value, SkipFalse: uint8(len(body))}}, body...)
	}
	is := func(value uint32, then ...block) block { return when(bpf.JumpEqual, value, then...) }

	// A Unix socket in a folder that is mounted directly, even read-only, would lead
	// to the host. So would one of a datagram pair, which can send to any path.
	ofUnix := fail(unix.EACCES)
	if unixSockets {
		ofUnix = allow
	}
	program := slices.Concat(
		load(architectureAt), when(bpf.JumpNotEqual, architecture, fail(unix.ENOSYS)),
		load(numberAt), when(bpf.JumpGreaterOrEqual, x32Calls, fail(unix.ENOSYS)),
		is(unix.SYS_CLONE, load(firstArgAt), when(bpf.JumpBitsSet, unix.CLONE_NEWUSER, fail(unix.EPERM)), allow),
		is(unix.SYS_SOCKET, load(firstArgAt), is(unix.AF_INET, allow), is(unix.AF_INET6, allow), is(unix.AF_NETLINK, allow), is(unix.AF_UNIX, ofUnix), fail(unix.EACCES)),
		is(unix.SYS_SOCKETPAIR, load(secondArgAt), when(bpf.JumpBitsSet, unix.SOCK_DGRAM, ofUnix), allow),
	)
	for _, number := range absentCalls {
		program = append(program, is(number, fail(unix.ENOSYS))...)
	}
	raw, err := bpf.Assemble(append(program, allow...))
	if err != nil {
		return err
	}
	filter := unix.SockFprog{Len: uint16(len(raw)), Filter: (*unix.SockFilter)(unsafe.Pointer(&raw[0]))}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&filter))); errno != 0 {
		return errno
	}
	return nil
}
