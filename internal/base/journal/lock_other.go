//go:build !unix || aix || solaris

package journal

import "os"

// Without file locks, two processes append to one journal. Each line is one write.
func tryLock(*os.File) bool { return true }
