package view

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/files"
	"github.com/sandboxscan/sandboxscan/internal/jail"
	"github.com/sandboxscan/sandboxscan/internal/rules"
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
	system := rules.View("system")
	if command.Live {
		system = slices.Concat(system, rules.View("live"))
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
	f.Path = strings.Join(append(f.path, rules.View("path")...), ":")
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
	return files.Within(folder, "/proc") || files.Within(folder, "/dev") || slices.Contains(rules.View("reserved"), folder)
}

func (f *finder) absolute(path string) string { return files.From(f.Dir, path) }

// addProgram shows a program, what was installed with it, and its interpreter. It returns its path, or "".
func (f *finder) addProgram(name string, depth int) string {
	const mostInterpreters = 4
	if strings.Contains(name, "/") {
		name = f.absolute(name)
	}
	program, err := exec.LookPath(name)
	names := f.follow(program)
	if err != nil || len(names) == 0 {
		return ""
	}
	if folder := filepath.Dir(program); !slices.Contains(f.path, folder) && !slices.Contains(rules.View("path"), folder) {
		f.path = append(f.path, folder)
	}
	real := names[len(names)-1]
	interpreter := shebang(real)
	if len(interpreter) > 0 && !f.shows(real) || slices.Contains(strings.Split(real, "/"), nodeModules) {
		f.addCode(real)
	}
	for i, name := range names {
		f.addInstallation(name, i > 0 && runsCode(name) && isEnvironment(names[0]))
	}
	if depth > 0 || runsCode(program) || isOneOf("wrapper", program) {
		f.add(real, nil)
	} else {
		f.addOwn(real, nil)
	}
	f.ThroughShell = f.ThroughShell || slices.Contains(rules.View("shell"), filepath.Base(program))
	if len(interpreter) > 0 && depth < mostInterpreters {
		f.addProgram(interpreter[0], depth+1)
	}
	return program
}

// addInstallation shows the rest of a prefix such as a virtual environment, given a program in its bin.
// The packages of a base, from which an environment was made, are not the server's.
func (f *finder) addInstallation(program string, isBase bool) {
	folder := filepath.Dir(program)
	prefix, kind := filepath.Dir(folder), filepath.Base(folder)
	if f.isShared(prefix) || hasMarker(prefix) || f.shows(folder) || kind != "bin" && kind != "shims" {
		return
	}
	for _, part := range rules.View(kind) {
		// Or a link by such a name would show whatever it leads to.
		if path := filepath.Join(prefix, part); files.Within(files.Real(path), prefix) && files.Real(path) != prefix {
			f.add(path, nil)
		}
	}
	for _, pattern := range rules.View("packages") {
		folders, _ := filepath.Glob(filepath.Join(prefix, pattern))
		for _, folder := range folders {
			if !isBase && files.Within(files.Real(folder), prefix) {
				f.addOwn(folder, nil)
			}
		}
	}
	// A virtual environment may have a copy of its Python, and not a link.
	settings, _ := os.ReadFile(filepath.Join(prefix, "pyvenv.cfg"))
	if home, ok := strings.CutPrefix(string(settings), "home = "); ok && f.shows(folder) {
		home, _, _ = strings.Cut(home, "\n")
		if exists(filepath.Join(home, "python3")) {
			f.addInstallation(filepath.Join(files.Real(home), "python3"), true)
		}
	}
}

func isEnvironment(program string) bool {
	return exists(filepath.Join(filepath.Dir(filepath.Dir(program)), "pyvenv.cfg"))
}

// isOneOf goes by a program's name, without its version.
func isOneOf(kind, program string) bool {
	return slices.Contains(rules.View(kind), strings.TrimRight(strings.TrimSuffix(filepath.Base(program), ".exe"), "0123456789."))
}

func runsCode(program string) bool {
	return isOneOf("interpreter", program) || isOneOf("shell", program)
}

// shebang returns the interpreter that a script names, and its arguments.
func shebang(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil // opening a pipe would wait for ever
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	first, _, _ := bufio.NewReader(file).ReadLine()
	line, isScript := strings.CutPrefix(string(first), "#!")
	words := strings.Fields(line)
	if !isScript {
		return nil
	}
	if len(words) > 0 && filepath.Base(words[0]) == "env" {
		return slices.DeleteFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "-") || strings.Contains(word, "=") })
	}
	return words
}

// addArguments shows the code that they name. Any other file may hold real credentials, and is left out.
func (f *finder) addArguments(args []string) error {
	wantsCode, startsPrograms := runsCode(f.Program), isOneOf("shell", f.Program) || isOneOf("wrapper", f.Program)
	if wantsCode || startsPrograms {
		f.Starters = len(args)
	}
	isInline := isOneOf("shell", f.Program) && slices.Contains(args, "-c")
	if isInline {
		args = shellWord.FindAllString(strings.Join(args, " "), -1)
	}
	if len(args) > 0 && wantsCode && plainPath.MatchString(args[0]) && IsCode(args[0]) && !exists(f.absolute(args[0])) {
		return fmt.Errorf("there is no file %s; check its path", args[0])
	}
	startsWith := func(count int) {
		if wantsCode = false; !isInline {
			f.Starters = min(f.Starters, count)
		}
	}
	for i, arg := range args {
		if arg = strings.Trim(arg, `"'`); wantsCode && !exists(f.absolute(arg)) && exists(f.absolute(arg+".js")) {
			arg += ".js"
		}
		if _, value, isOption := strings.Cut(arg, "="); isOption && strings.HasPrefix(arg, "-") {
			arg = value
		}
		switch path := f.absolute(arg); {
		case arg == "":
		case arg == "-m" && wantsCode:
			f.addProject(f.Dir)
			startsWith(i + 2)
		case isFolder(path) && !(wantsCode && hasMarker(path)):
			if !isReserved(files.Real(path)) {
				f.follow(path)
				f.Folders = append(f.Folders, files.Real(path))
			}
		case f.isShowableCode(path):
			f.addCode(path)
			if i == 0 || !slices.Contains(rules.View("preload"), args[i-1]) {
				startsWith(i + 1)
			}
		case startsPrograms:
			f.addProgram(arg, 0)
		}
	}
	return nil
}

var (
	shellWord = regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s;&|"']+`)
	plainPath = regexp.MustCompile(`^[\w./][\w./ -]*$`)
)
