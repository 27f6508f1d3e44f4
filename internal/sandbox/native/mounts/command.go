package mounts

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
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
	// Live adds the time zone and the trusted certificates, which a server under the guard needs.
	Live bool
	// Granted are folders that the caller mounts itself. Only the links on the way to them are added.
	Granted []string
	// Pinned leaves its own code out of the view, since a checked copy will be shown.
	Pinned bool
}

// Needs are what a command must be given to start.
type Needs struct {
	jail.View
	// Layer is where it may write beside its code. It is not worked out for a Live command.
	Layer jail.Layer
	// Program and Dir are absolute, and Path is a value for PATH.
	Program, Dir, Path string
	// Folders are the folders that the arguments name, unless they are in the view. The command gets empty stand-ins.
	Folders []string
	// ThroughShell says that a shell starts the command.
	ThroughShell bool
	// Code is the server's own code, without its interpreter or the system's libraries.
	Code []Code
	// Starters is how many of the first arguments decide what code runs.
	Starters int
	// Entry is the script or the program that it starts, unless that is the Module of "python -m".
	// OwnArguments is the index of the first argument that is meant for it.
	Entry, Module string
	OwnArguments  int
	// Package is zero if the server belongs to none.
	Package sandboxscan.Package
}

// Code is a file or a folder, at its real path.
type Code struct {
	Path    string
	private func(string) bool
}

// AsCode returns what may be read of the command's source, given what is mounted and hidden besides.
func (n Needs) AsCode(mounted, hidden []string) sandboxscan.Code {
	code := sandboxscan.Code{Entry: n.Entry, Module: n.Module, Starters: n.OwnArguments, Dir: n.Dir, Package: n.Package}
	for _, c := range n.Code {
		code.Paths = append(code.Paths, c.Path)
	}
	for _, path := range mounted {
		code.Paths = append(code.Paths, files.Real(path))
	}
	for _, path := range hidden {
		code.Hidden = append(code.Hidden, files.Real(path))
	}
	return code
}

// InsideCode returns the folders that lie inside an entry of Code and hold no
// entry themselves. The server can start without them.
func (n Needs) InsideCode(folders []string) []string {
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		isInside := slices.ContainsFunc(n.Code, func(c Code) bool { return files.Within(folder, c.Path) })
		return !isInside || slices.ContainsFunc(n.Code, func(c Code) bool { return files.Within(c.Path, folder) })
	})
}

// LeavesOut reports whether a path in the folder is kept from the server.
func (c Code) LeavesOut(path string) bool {
	return c.private != nil && path != c.Path && !IsInstalled(filepath.Dir(strings.TrimPrefix(path, c.Path))) && c.private(path)
}

// Of returns what a command needs. It looks at files, and runs nothing.
func Of(command Command) (needs Needs, err error) {
	f := &finder{pinned: command.Pinned}
	f.Dir, f.Links = files.Real(cmp.Or(command.Dir, ".")), map[string]string{}
	if home, err := os.UserHomeDir(); err == nil {
		f.home = files.Real(home)
	}
	if !isFolder(f.Dir) {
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
		absolute, _ := filepath.Abs(mount)
		if !exists(absolute) {
			return needs, fmt.Errorf("--mount %s: there is no such file or folder", mount)
		}
		if isReserved(files.Real(mount)) {
			return needs, fmt.Errorf("--mount %s: the sandbox has its own; name a folder inside it", mount)
		}
		f.add(absolute, nil)
	}
	for _, folder := range command.Granted {
		if real := files.Real(folder); isReserved(real) && real != "/tmp" {
			return needs, fmt.Errorf("cannot grant %s: the sandbox has its own; name a folder inside it", folder)
		}
		f.follow(folder)
	}
	f.Program = f.addProgram(command.Program, 0)
	if f.Program == "" {
		return needs, fmt.Errorf("%s is not installed, or is not executable; install it, or give its path", command.Program)
	}
	if err := f.addArguments(command.Args); err != nil {
		return needs, err
	}
	f.Folders = slices.DeleteFunc(f.Folders, f.shows)
	f.Path = strings.Join(append(f.path, rules.Mounts("path")...), ":")
	f.findEntry(command.Args)
	f.Package = f.findPackage()
	err = f.finish()
	if err == nil && !command.Live {
		f.Layer = f.layer(command.Args)
	}
	return f.Needs, err
}

// isReserved reports whether a folder of the host's would cover what the sandbox provides.
func isReserved(folder string) bool {
	return files.Within(folder, "/proc") || files.Within(folder, "/dev") || slices.Contains(rules.Mounts("reserved"), folder)
}

func (f *finder) absolute(path string) string { return files.From(f.Dir, path) }
