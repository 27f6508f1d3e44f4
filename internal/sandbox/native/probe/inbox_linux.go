package probe

import "golang.org/x/sys/unix"

// readNow returns what a pipe holds, without waiting for more.
func readNow(fd uintptr, buffer []byte) []byte {
	n, _ := unix.Read(int(fd), buffer) // an error means that there is nothing
	return buffer[:max(n, 0)]
}

// widen makes room in a pipe. The long lines of two processes can only mix when it is full.
func widen(fd uintptr) {
	_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) // a narrow one still works
}
