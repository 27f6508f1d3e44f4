package jail

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sandboxscan/sandboxscan"
)

// maxTasks counts processes and threads. The kernel's own limit is a little
// higher, so that we see a run pass ours and can say why it was stopped.
const maxTasks = 500

// exceeded returns a limit that the jail's processes have passed together, or "".
func exceeded(o order) sandboxscan.Limit {
	var tasks, memory uint64
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, name := range slices.DeleteFunc(statuses, func(name string) bool { return name == "/proc/1/status" }) {
		status, _ := os.ReadFile(name) // it may have gone
		tasks += number(status, "Threads")
		memory += 1024 * (number(status, "RssAnon") + number(status, "RssShmem") + number(status, "VmSwap"))
	}
	var space unix.Statfs_t
	err := unix.Statfs(sharedMemory, &space) // which is on the file system of all the scratch folders
	switch {
	case tasks > maxTasks:
		return sandboxscan.LimitProcesses
	case memory > o.Memory:
		return sandboxscan.LimitMemory
	case err == nil && (space.Bavail == 0 || space.Ffree == 0):
		return sandboxscan.LimitFileSpace
	}
	return ""
}

// number reads a field of /proc/PID/status.
func number(status []byte, field string) (n uint64) {
	_, after, _ := strings.Cut(string(status), "\n"+field+":")
	_, _ = fmt.Sscan(after, &n) // or it stays 0
	return n
}

// A watcher notices the first time that each secret file, or a shell, is opened.
type watcher struct {
	fd  int            // of inotify
	ids map[string]int // of the watch on each path
}

func watch(files []sandboxscan.File) (*watcher, error) {
	const firstOpen = unix.IN_OPEN | unix.IN_ONESHOT
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	w := &watcher{fd, map[string]int{}}
	for _, f := range files {
		if f.Secret {
			w.ids[f.Path], err = unix.InotifyAddWatch(fd, f.Path, firstOpen)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
	}
	for _, shell := range shells {
		w.ids[shell], _ = unix.InotifyAddWatch(fd, shell, firstOpen) // a machine need not have it
	}
	return w, nil
}

func (w *watcher) opened(files []sandboxscan.File) (secrets []string, shell bool) {
	fired := map[int]bool{}
	// An event on a watched file has no name, and so a fixed size.
	buffer := make([]byte, 256*unix.SizeofInotifyEvent)
	for n, err := unix.Read(w.fd, buffer); err == nil && n > 0; n, err = unix.Read(w.fd, buffer) {
		for event := range slices.Chunk(buffer[:n], unix.SizeofInotifyEvent) {
			if binary.NativeEndian.Uint32(event[4:])&unix.IN_OPEN != 0 {
				fired[int(binary.NativeEndian.Uint32(event))] = true
			}
		}
	}
	for _, f := range files {
		if f.Secret && fired[w.ids[f.Path]] {
			secrets = append(secrets, f.Path)
		}
	}
	return secrets, slices.ContainsFunc(shells, func(path string) bool { return fired[w.ids[path]] })
}
