package jail

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// runConfine gives up every right, and becomes the command.
func runConfine() {
	runtime.LockOSThread() // since most of the rights belong to a thread
	control, o := receiveOrder()
	answers := gob.NewEncoder(control)
	isolation, err := confine(o)
	if err != nil {
		_ = answers.Encode(started{SetUp: err.Error()})
	} else if err := answers.Encode(started{Isolation: isolation}); err == nil {
		failure := become(o)
		_ = answers.Encode(started{Exec: failure.Error()})
	}
	os.Exit(1)
}

func confine(o order) (isolation []string, err error) {
	isolation = []string{"namespaces", "read-only-view", "no-privileges", "seccomp"}
	if err := dropPrivileges(o.Stranger); err != nil {
		return nil, fmt.Errorf("dropping its privileges: %w", err)
	}
	// Landlock is optional, as the mounts are read-only anyway. It also bars writes to a named pipe in them.
	if version, err := ll.LandlockGetABIVersion(); err == nil && version >= 2 {
		if err := landlock.V2.RestrictPaths(landlockRules(o)...); err != nil {
			return nil, err
		}
		isolation = append(isolation, "landlock")
	}
	if o.Overlaid {
		isolation = append(isolation, "overlay")
	}
	if err := filterSystemCalls(o.Overlaid); err != nil {
		return nil, fmt.Errorf("seccomp: %w", err)
	}
	return isolation, nil
}

func landlockRules(o order) []landlock.Rule {
	folders, files := append(o.Scratch, sharedMemory), devices
	if o.Inbox != "" {
		files = append(files, o.Inbox)
	}
	for _, f := range o.Folders {
		if info, err := os.Stat(f.Path); err == nil && f.Writable && info.IsDir() {
			folders = append(folders, f.Path)
		} else if f.Writable {
			files = append(files, f.Path)
		}
	}
	return []landlock.Rule{landlock.RODirs("/"), landlock.RWFiles(files...), landlock.RWDirs(folders...).WithRefer()}
}

func dropPrivileges(stranger bool) error {
	for capability := uintptr(0); ; capability++ {
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); err == unix.EINVAL {
			break // past the last
		} else if err != nil {
			return err
		}
	}
	if stranger {
		if err := errors.Join(syscall.Setgroups(nil), syscall.Setgid(insideUser), syscall.Setuid(insideUser)); err != nil {
			return err
		}
	}
	var none [2]unix.CapUserData
	return errors.Join(
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
	)
}

// become replaces this process with the command, and returns only if that fails.
func become(o order) error {
	// The first process checks the memory in use only now and then. RLIMIT_DATA holds
	// in between, but counts memory that is merely reserved, so it is set far higher.
	data := 2*min(o.Memory, 1<<50) + 1<<30
	for resource, most := range map[int]uint64{unix.RLIMIT_DATA: data, unix.RLIMIT_NPROC: maxTasks + 50, unix.RLIMIT_NOFILE: 4096, unix.RLIMIT_CORE: 0} {
		var limit unix.Rlimit
		unread := unix.Getrlimit(resource, &limit)
		most = min(most, limit.Max)
		if err := errors.Join(unread, unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most})); err != nil {
			return err
		}
	}
	if err := os.Chdir(o.Dir); err != nil {
		return err
	}
	return syscall.Exec(o.Args[0], o.Args, o.Env)
}
