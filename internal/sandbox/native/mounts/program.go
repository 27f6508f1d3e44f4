package mounts

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// addProgram shows a program, what was installed with it, and its interpreter. It
// returns its path, or "". Depth counts the "#!" lines that led to it.
func (f *finder) addProgram(name string, depth int) string {
	const mostInterpreters = 4
	if strings.Contains(name, "/") {
		name = f.absolute(name)
	}
	program, err := exec.LookPath(name)
	aliases, real := f.follow(program)
	if err != nil || real == "" {
		return ""
	}
	if folder := filepath.Dir(program); !slices.Contains(f.path, folder) && !slices.Contains(rules.Mounts("path"), folder) {
		f.path = append(f.path, folder)
	}
	interpreter := shebang(real)
	if len(interpreter) > 0 && !f.shows(real) || slices.Contains(strings.Split(real, "/"), nodeModules) {
		f.addCode(real)
	}
	// In a virtual environment, python is a link to the interpreter from which that was made.
	names := append(aliases, real)
	for i, name := range names {
		f.addInstallation(name, i > 0 && runsCode(name) && isEnvironment(names[0]))
	}
	if depth > 0 || runsCode(program) || isOneOf("wrapper", program) {
		f.add(real, nil)
	} else {
		f.addOwn(real, nil)
	}
	f.ThroughShell = f.ThroughShell || slices.Contains(rules.Mounts("shell"), filepath.Base(program))
	if len(interpreter) > 0 && depth < mostInterpreters {
		f.addProgram(interpreter[0], depth+1)
	}
	return program
}

// addInstallation shows the rest of a prefix such as a virtual environment, given a program in its bin.
// A base is an installation from which an environment was made. Its packages are not the server's own code.
func (f *finder) addInstallation(program string, isBase bool) {
	folder := filepath.Dir(program)
	prefix, kind := filepath.Dir(folder), filepath.Base(folder)
	if f.isShared(prefix) || hasMarker(prefix) || f.shows(folder) || kind != "bin" && kind != "shims" {
		return
	}
	for _, part := range rules.Mounts(kind) {
		// A link called lib or the like could lead anywhere, so a part must really lie below the prefix.
		if path := filepath.Join(prefix, part); files.Within(files.Real(path), prefix) && files.Real(path) != prefix {
			f.add(path, nil)
		}
	}
	for _, pattern := range rules.Mounts("packages") {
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

// isOneOf reports whether a program's name, without its version, is in a list of mounts.txt.
func isOneOf(kind, program string) bool {
	return slices.Contains(rules.Mounts(kind), strings.TrimRight(strings.TrimSuffix(filepath.Base(program), ".exe"), "0123456789."))
}

func runsCode(program string) bool {
	return isOneOf("interpreter", program) || isOneOf("shell", program)
}

// shebang returns the interpreter that a script names, and its arguments.
func shebang(path string) []string {
	first, _, _ := strings.Cut(string(head(path)), "\n")
	line, isScript := strings.CutPrefix(first, "#!")
	words := strings.Fields(line)
	if !isScript {
		return nil
	}
	if len(words) > 0 && filepath.Base(words[0]) == "env" {
		return slices.DeleteFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "-") || strings.Contains(word, "=") })
	}
	return words
}
