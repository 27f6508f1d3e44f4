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
}

type finder struct {
	collector
	Needs
	path []string
}

// Of looks at files, and runs nothing.
func Of(command Command) (needs Needs, err error) {
	f := &finder{collector: collector{View: jail.View{Links: map[string]string{}}}}
	if home, err := os.UserHomeDir(); err == nil {
		f.home = realPath(home)
	}
	if f.Dir = realPath(cmp.Or(command.Dir, ".")); !isFolder(f.Dir) {
		return needs, fmt.Errorf("there is no folder %s to start the server in", command.Dir)
	}
	for _, path := range command.Hide {
		f.hidden = append(f.hidden, realPath(path))
	}
	for _, pattern := range rules.View("system") {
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
	if isReserved(realPath(path)) {
		return fmt.Errorf("--mount %s: the sandbox has its own; name a folder inside it", path)
	}
	f.add(absolute, nil)
	return nil
}

// isReserved reports whether a folder of the host's would cover what the sandbox provides.
func isReserved(folder string) bool {
	return files.Within(folder, "/proc") || files.Within(folder, "/dev") || slices.Contains(rules.View("reserved"), folder)
}

func (f *finder) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(f.Dir, path)
}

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
	for _, name := range names {
		f.addInstallation(name)
	}
	f.add(real, nil)
	f.ThroughShell = f.ThroughShell || slices.Contains(rules.View("shell"), filepath.Base(program))
	if len(interpreter) > 0 && depth < mostInterpreters {
		f.addProgram(interpreter[0], depth+1)
	}
	return program
}

// addInstallation shows the rest of a prefix such as a virtual environment, given a program in its bin.
func (f *finder) addInstallation(program string) {
	folder := filepath.Dir(program)
	prefix, kind := filepath.Dir(folder), filepath.Base(folder)
	if f.isShared(prefix) || hasMarker(prefix) || f.shows(folder) || kind != "bin" && kind != "shims" {
		return
	}
	for _, part := range rules.View(kind) {
		// Or a link by such a name would show whatever it leads to.
		if path := filepath.Join(prefix, part); files.Within(realPath(path), prefix) && realPath(path) != prefix {
			f.add(path, nil)
		}
	}
	// A virtual environment may have a copy of its Python, and not a link.
	settings, _ := os.ReadFile(filepath.Join(prefix, "pyvenv.cfg"))
	if home, ok := strings.CutPrefix(string(settings), "home = "); ok && f.shows(folder) {
		home, _, _ = strings.Cut(home, "\n")
		if exists(filepath.Join(home, "python3")) {
			f.addInstallation(filepath.Join(realPath(home), "python3"))
		}
	}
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
	program := filepath.Base(f.Program)
	isOneOf := func(kind string) bool {
		return slices.Contains(rules.View(kind), strings.TrimRight(program, "0123456789."))
	}
	if isOneOf("shell") && slices.Contains(args, "-c") {
		args = shellWord.FindAllString(strings.Join(args, " "), -1)
	}
	wantsCode := isOneOf("interpreter") || isOneOf("shell")
	if len(args) > 0 && wantsCode && plainPath.MatchString(args[0]) && isCode(args[0]) && !exists(f.absolute(args[0])) {
		return fmt.Errorf("there is no file %s; check its path", args[0])
	}
	for _, arg := range args {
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
			wantsCode = false
		case isFolder(path) && !(wantsCode && hasMarker(path)):
			if !isReserved(realPath(path)) {
				f.follow(path)
				f.Folders = append(f.Folders, realPath(path))
			}
		case f.isShowableCode(path):
			f.addCode(path)
			wantsCode = false
		case isOneOf("shell") || isOneOf("wrapper"):
			f.addProgram(arg, 0)
		}
	}
	return nil
}

var (
	shellWord = regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s;&|"']+`)
	plainPath = regexp.MustCompile(`^[\w./][\w./ -]*$`)
)
