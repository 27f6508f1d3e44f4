package jail

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// sleepWatcher returns [Process.IsAsleep], given the jail's /proc.
func sleepWatcher(proc *os.Root) func() bool {
	var lock sync.Mutex
	var last string
	return func() bool {
		lock.Lock()
		defer lock.Unlock()
		before := last
		last = sleepingThreads(proc.FS())
		return last != "" && last == before
	}
}

// sleepingThreads returns how long each thread has run so far, or "" if one is awake. One
// look is not enough, since a thread may wake another that we have passed, and then sleep.
func sleepingThreads(proc fs.FS) string {
	var all strings.Builder
	all.WriteString("asleep:")
	for _, pid := range numbersIn(proc, ".") {
		if pid == "1" {
			continue
		}
		for _, thread := range numbersIn(proc, pid+"/task") {
			folder := pid + "/task/" + thread
			stat, _ := fs.ReadFile(proc, folder+"/stat") // it may have gone
			afterName := string(stat[strings.LastIndexByte(string(stat), ')')+1:])
			if strings.HasPrefix(afterName, " R") || strings.HasPrefix(afterName, " D") {
				return ""
			}
			times, _ := fs.ReadFile(proc, folder+"/schedstat") // which not every kernel has
			all.WriteString(thread + " " + string(times))
		}
	}
	return all.String()
}

func numbersIn(proc fs.FS, folder string) (numbers []string) {
	opened, err := proc.Open(folder)
	if err != nil {
		return nil
	}
	defer opened.Close()
	names, _ := opened.(*os.File).Readdirnames(0)
	for _, name := range names {
		if _, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, name)
		}
	}
	return numbers
}

// HasInput reports whether a read of a socket or a pipe would not wait.
func HasInput(fd uintptr) bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	if err == unix.EINTR {
		return HasInput(fd)
	}
	return ready > 0 || err != nil
}
