package mounts

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
)

// A Command is what the user would run.
type Command struct {
	Program string
	Args    []string
	// Dir is where it starts. Mounts are shown whole, but for the files in Hide, which never are.
	Dir          string
	Mounts, Hide []string
	// Live adds what a real clock and real hosts call for.
	Live bool
	// Granted are folders that it will be shown, and to which links may lead.
	Granted []string
	// Pinned leaves its own code out of the view, since a checked copy will be shown.
	Pinned bool
}

// Needs are what a command must be given to start.
type Needs struct {
	jail.View
	// Program and Dir are absolute, and Path is a value for PATH.
	Program, Dir, Path string
	// Folders are those that the arguments name. The command gets empty ones in their place.
	Folders []string
	// ThroughShell says that a shell starts the command.
	ThroughShell bool
	// Code is the server's own, as against its interpreter's and the system's.
	Code []Code
	// Starters is how many of the first arguments decide what code runs.
	Starters int
}

// Code is a file or a folder, at its real path.
type Code struct {
	Path    string
	private func(string) bool
}

// InsideCode returns those of some folders that lie in the server's own, and hold no code that it starts with.
func (n Needs) InsideCode(folders []string) []string {
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return !slices.ContainsFunc(n.Code, func(c Code) bool { return files.Within(folder, c.Path) }) ||
			slices.ContainsFunc(n.Code, func(c Code) bool { return files.Within(c.Path, folder) })
	})
}

// LeavesOut reports whether a path in the folder is kept from the server.
func (c Code) LeavesOut(path string) bool {
	return c.private != nil && path != c.Path && !IsInstalled(filepath.Dir(strings.TrimPrefix(path, c.Path))) && c.private(path)
}

type finder struct {
	collector
	Needs
	path   []string
	pinned bool
}

// Of looks at files, and runs nothing.
func Of(command Command) (needs Needs, err error) {
	f := &finder{collector: collector{View: jail.View{Links: map[string]string{}}}, pinned: command.Pinned}
	if home, err := os.UserHomeDir(); err == nil {
		f.home = files.Real(home)
	}
	if f.Dir = files.Real(cmp.Or(command.Dir, ".")); !isFolder(f.Dir) {
		return needs, fmt.Errorf("there is no folder %s to start the server in", command.Dir)
	}
	for _, path := range command.Hide {
		f.hidden = append(f.hidden, files.Real(path))
	}
	system := rules.Mounts("system")
	if command.Live {
		system = slices.Concat(system, rules.Mounts("live"))
	}
	for _, pattern := range system {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			f.add(path, nil)
		}
	}
	for _, mount := range command.Mounts {
		if err := f.mount(mount); err != nil {
			return needs, err
		}
	}
	for _, folder := range command.Granted {
		if real := files.Real(folder); isReserved(real) && real != "/tmp" {
			return needs, fmt.Errorf("cannot grant %s: the sandbox has its own; name a folder inside it", folder)
		}
		f.follow(folder)
	}
	if f.Program = f.addProgram(command.Program, 0); f.Program == "" {
		return needs, fmt.Errorf("%s is not installed, or is not executable; install it, or give its path", command.Program)
	}
	if err := f.addArguments(command.Args); err != nil {
		return needs, err
	}
	f.Folders = slices.DeleteFunc(f.Folders, f.shows)
	f.Path = strings.Join(append(f.path, rules.Mounts("path")...), ":")
	f.Needs.View, err = f.finish()
	return f.Needs, err
}

func (f *finder) mount(path string) error {
	absolute, _ := filepath.Abs(path)
	if _, err := os.Stat(absolute); err != nil {
		return fmt.Errorf("--mount %s: there is no such file or folder", path)
	}
	if isReserved(files.Real(path)) {
		return fmt.Errorf("--mount %s: the sandbox has its own; name a folder inside it", path)
	}
	f.add(absolute, nil)
	return nil
}

// isReserved reports whether a folder of the host's would cover what the sandbox provides.
func isReserved(folder string) bool {
	return files.Within(folder, "/proc") || files.Within(folder, "/dev") || slices.Contains(rules.Mounts("reserved"), folder)
}

func (f *finder) absolute(path string) string { return files.From(f.Dir, path) }
