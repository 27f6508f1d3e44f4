// Package mounts works out which of the host's files a command needs: the
// system's programs and libraries, its interpreter, and its own code.
package mounts

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
)

const (
	// maxWalked bounds the search of a folder for what must be left out of it.
	maxWalked = 100_000
	maxMounts = 5000
	maxCopied = 256 << 20
	maxLinks  = 40
)

// A collector gathers a view.
type collector struct {
	jail.View
	hidden []string // real paths
	home   string
	walked int
	copied int64
}

func (c *collector) shows(real string) bool {
	return slices.Contains(c.Copies, real) || slices.ContainsFunc(c.Binds, func(bound string) bool { return files.Within(real, bound) })
}

// follow records each link on the way to a file. It returns the file's names,
// from the one given to the real one, or nothing if it is not there.
func (c *collector) follow(path string) (names []string) {
	reached, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(reached, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			reached = next
			continue
		}
		if links++; links > maxLinks {
			return nil
		}
		if c.Links[next] = target; len(rest) == 0 {
			names = append(names, next)
		}
		if rest = append(strings.Split(target, "/"), rest...); filepath.IsAbs(target) {
			reached = "/"
		}
	}
	if _, err := os.Stat(reached); err != nil {
		return nil
	}
	return append(names, reached)
}

// add shows a file or a folder, without what private says of any path in it.
func (c *collector) add(path string, private func(string) bool) {
	if names := c.follow(path); len(names) > 0 && !c.shows(names[len(names)-1]) {
		real := names[len(names)-1]
		if info, err := os.Stat(real); err == nil && c.gather(real, info, private) {
			c.Binds = append(c.Binds, real)
		}
	}
}

// gather reports whether a path can be bound whole. If not, it adds the parts that may be shown.
func (c *collector) gather(path string, info fs.FileInfo, private func(string) bool) (whole bool) {
	const othersRead, othersEnter = 0o004, 0o001
	open := !jail.RunsAsStranger() || info.Mode()&othersRead != 0 && (!info.IsDir() && info.Mode()&0o100 == 0 || info.Mode()&othersEnter != 0)
	switch {
	case slices.Contains(c.hidden, path):
		return false
	case info.Mode().IsRegular() && !open:
		c.Copies, c.copied = append(c.Copies, path), c.copied+info.Size()
		return false
	case !info.IsDir():
		return info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0
	case IsInstalled(filepath.Base(path)):
		private = nil
	}
	if private == nil && open && !slices.ContainsFunc(c.hidden, func(hidden string) bool { return files.Within(hidden, path) }) {
		return true
	}
	entries, _ := os.ReadDir(path) // what we cannot list, the command cannot need
	var parts []string
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		info, err := entry.Info()
		if c.walked++; err == nil && c.walked <= maxWalked && (private == nil || !private(inner)) && c.gather(inner, info, private) {
			parts = append(parts, inner)
		}
	}
	if open && len(parts) == len(entries) {
		return true
	}
	for _, part := range parts {
		if target, err := os.Readlink(part); err == nil {
			c.Links[part] = target
		} else {
			c.Binds = append(c.Binds, part)
		}
	}
	return false
}

// finish drops what a folder that is bound whole shows anyway.
func (c *collector) finish() (jail.View, error) {
	bound := map[string]bool{}
	for _, path := range c.Binds {
		bound[path] = true
	}
	covered := func(path string) bool {
		for path != "/" {
			if path = filepath.Dir(path); bound[path] {
				return true
			}
		}
		return false
	}
	slices.Sort(c.Binds)
	slices.Sort(c.Copies)
	c.Binds, c.Copies = slices.DeleteFunc(slices.Compact(c.Binds), covered), slices.Compact(c.Copies)
	switch {
	case c.walked > maxWalked:
		return c.View, fmt.Errorf("the server's folder holds over %d files to check for secrets; move it to a folder of its own, or show that folder whole with --mount (the guard's --read)", maxWalked)
	case c.copied > maxCopied || len(c.Binds)+len(c.Copies) > maxMounts:
		return c.View, fmt.Errorf("the server's files are too many to show one by one; show their folder whole with --mount (the guard's --read), and if you are root, make them readable with chmod -R a+rX")
	}
	return c.View, nil
}
