//go:build unix && !aix && !solaris

package journal

import (
	"os"
	"syscall"
)

// tryLock is false only if another has the lock. It lasts until the file is closed.
func tryLock(file *os.File) bool {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != syscall.EWOULDBLOCK
}
