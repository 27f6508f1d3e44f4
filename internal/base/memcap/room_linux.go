package memcap

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

func measureRoom() uint64 {
	root := os.DirFS("/")
	return min(leftOf(root, syscall.RLIMIT_AS, "VmSize:"), leftOf(root, syscall.RLIMIT_DATA, "VmData:"), cgroupLimit(root), cmp.Or(sizeIn(root, "proc/meminfo", "MemTotal:"), uncapped))
}

// leftOf returns a ulimit less what is mapped already. Go starts with over 1 GB of address space.
func leftOf(root fs.FS, resource int, field string) uint64 {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(resource, &limit)
	if err != nil || limit.Cur >= uncapped {
		return uncapped
	}
	return limit.Cur - min(limit.Cur, sizeIn(root, "proc/self/status", field))
}

// sizeIn returns the bytes of a field such as "VmSize: 12 kB", or 0.
func sizeIn(root fs.FS, file, field string) uint64 {
	text, _ := fs.ReadFile(root, file)
	_, after, _ := strings.Cut(string(text), field)
	var kibibytes uint64
	_, _ = fmt.Sscan(after, &kibibytes)
	return kibibytes << 10
}

// cgroupLimit returns the lowest memory limit of our cgroup and its parents, under cgroups v1 or v2.
func cgroupLimit(root fs.FS) uint64 {
	lowest := uint64(uncapped)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		mount, file := "sys/fs/cgroup", "memory.max"
		if controllers == "memory" {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, file))
			if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				lowest = min(lowest, limit)
			}
			if group == "/" {
				break
			}
		}
	}
	return lowest
}
