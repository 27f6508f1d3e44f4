//go:build unix && !aix && !solaris

package launcher

import (
	"os"
	"sync"
	"syscall"
)

// held has the folders that this process has locked, by path. They stay open.
var held sync.Map

// holdOpen takes a shared lock, which lasts until the process ends.
func holdOpen(path string) {
	folder, err := os.Open(path)
	if err != nil {
		return
	}
	if _, already := held.LoadOrStore(path, folder); already {
		folder.Close()
		return
	}
	_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_SH) // a file system without locks goes by age alone
}

// unlessHeld runs change if no process holds the folder, and keeps others from taking it meanwhile.
func unlessHeld(path string, change func()) {
	folder, err := os.Open(path)
	if err != nil {
		return
	}
	defer folder.Close()
	err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err != syscall.EWOULDBLOCK {
		change()
	}
}
