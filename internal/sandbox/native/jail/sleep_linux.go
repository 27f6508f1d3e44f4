package jail

import (
	"bytes"
	"io"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// A sleepWatcher looks at the threads in a jail's /proc. It does so thousands of times in a run, so it keeps their files open.
type sleepWatcher struct {
	lock sync.Mutex
	proc *os.Root
	open map[string]*os.File
	// awake is the folder of the thread that was last seen to run, and times is how long each had run at the last look.
	awake  string
	times  []byte
	buffer [1024]byte
}

// isAsleep is [Process.IsAsleep]. One look is not enough, since a thread may wake another that we have passed, and then sleep.
func (w *sleepWatcher) isAsleep() bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	before := w.times
	w.times = nil
	if w.awake != "" && w.isRunning(w.awake) {
		return false
	}
	times := []byte("asleep:")
	for _, thread := range w.threads() {
		if w.isRunning(thread) {
			w.awake = thread
			return false
		}
		times = append(append(times, thread...), w.read(thread+"/schedstat")...) // which not every kernel has
	}
	w.awake, w.times = "", times
	return bytes.Equal(times, before)
}

func (w *sleepWatcher) threads() (folders []string) {
	for _, pid := range w.numbersIn(".") {
		if pid == "1" {
			continue
		}
		for _, thread := range w.numbersIn(pid + "/task") {
			folders = append(folders, pid+"/task/"+thread)
		}
	}
	return folders
}

func (w *sleepWatcher) isRunning(thread string) bool {
	stat := w.read(thread + "/stat")
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	return bytes.HasPrefix(afterName, []byte(" R")) || bytes.HasPrefix(afterName, []byte(" D"))
}

// read returns nothing for a thread that has gone. What it returns is good until the next read.
func (w *sleepWatcher) read(name string) []byte {
	n, _ := unix.Pread(int(w.file(name).Fd()), w.buffer[:], 0)
	if n <= 0 {
		w.forget(name)
	}
	return w.buffer[:max(n, 0)]
}

func (w *sleepWatcher) numbersIn(folder string) (numbers []string) {
	opened := w.file(folder)
	_, _ = opened.Seek(0, io.SeekStart) // it may have gone
	names, _ := opened.Readdirnames(0)
	for _, name := range names {
		if _, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, name)
		}
	}
	if len(numbers) == 0 {
		w.forget(folder)
	}
	return numbers
}

// file returns nil, on which every call fails, if there is no such file.
func (w *sleepWatcher) file(name string) *os.File {
	const mostOpen = 128
	if len(w.open) >= mostOpen {
		w.forgetAll()
	}
	if w.open[name] == nil {
		w.open[name], _ = w.proc.Open(name)
	}
	return w.open[name]
}

func (w *sleepWatcher) forget(name string) {
	w.open[name].Close()
	delete(w.open, name)
}

func (w *sleepWatcher) forgetAll() {
	for name := range w.open {
		w.forget(name)
	}
}

func (w *sleepWatcher) close() {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.forgetAll()
	w.proc.Close()
}

// HasInput reports whether a read of a socket or a pipe would not wait.
func HasInput(fd uintptr) bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	if err == unix.EINTR {
		return HasInput(fd)
	}
	return ready > 0 || err != nil
}
