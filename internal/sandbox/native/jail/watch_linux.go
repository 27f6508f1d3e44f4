package jail

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// maxTasks counts processes and threads. The kernel allows a few more, so that a run is seen to pass it.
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
	switch {
	case tasks > maxTasks:
		return sandboxscan.LimitProcesses
	case memory > o.Memory:
		return sandboxscan.LimitMemory
	case unix.Statfs(sharedMemory, &space) == nil && (space.Bavail == 0 || space.Ffree == 0):
		return sandboxscan.LimitFileSpace
	}
	return ""
}

func number(status []byte, field string) (n uint64) {
	_, after, _ := strings.Cut(string(status), "\n"+field+":")
	_, _ = fmt.Sscan(after, &n) // or it stays 0
	return n
}

// A watcher notices the first time that each secret file, or a shell, is opened.
type watcher struct {
	fd int
	// paths has those of shells as "".
	paths   []string
	watches []int
}

func watch(files []sandboxscan.File) (w *watcher, err error) {
	w = &watcher{}
	if w.fd, err = unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK); err != nil {
		return nil, err
	}
	add := func(path, as string) error {
		id, err := unix.InotifyAddWatch(w.fd, path, unix.IN_OPEN|unix.IN_ONESHOT)
		w.paths, w.watches = append(w.paths, as), append(w.watches, id)
		return err
	}
	for _, f := range files {
		if f.Secret {
			if err := add(f.Path, f.Path); err != nil {
				return nil, fmt.Errorf("%s: %w", f.Path, err)
			}
		}
	}
	for _, shell := range shells {
		_ = add(shell, "") // a machine need not have it
	}
	return w, nil
}

func (w *watcher) opened() (secrets []string, shell bool) {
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
	for i, path := range w.paths {
		if shell = shell || fired[w.watches[i]] && path == ""; fired[w.watches[i]] && path != "" {
			secrets = append(secrets, path)
		}
	}
	return secrets, shell
}

// smallFiles returns those in a scratch folder, and none of the host's that are shown there.
func smallFiles(folder string) (files []sandboxscan.File) {
	var scratch unix.Stat_t
	if unix.Stat(sharedMemory, &scratch) != nil {
		return nil
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		var info unix.Stat_t
		switch {
		case len(files) == worlds.MostLeftFiles:
			return fs.SkipAll
		case err != nil || unix.Lstat(path, &info) != nil:
		case info.Dev != scratch.Dev && entry.IsDir():
			return fs.SkipDir
		case info.Dev == scratch.Dev && entry.Type().IsRegular() && info.Size <= worlds.MostLeftBytes:
			if content, err := os.ReadFile(path); err == nil {
				files = append(files, sandboxscan.File{Path: path, Content: content})
			}
		}
		return nil
	})
	return files
}
