package configfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/client/credential"
)

// A resolver gives the value of a variable that the config does not set itself.
type resolver func(credential.Reference) string

// A scope gives meaning to the variables and relative paths in an entry.
type scope struct {
	project   string
	folder    string // of the config, which stands in for a missing project
	passwords map[string]bool
	resolve   resolver
}

func (s scope) workspace() string { return cmp.Or(s.project, s.folder) }

var (
	variable       = regexp.MustCompile(`\$\{([^{}]*)\}`)
	referenceParts = regexp.MustCompile(`(?s)^(?:(env|input):)?(\w[\w.-]*)(?::-(.*))?$`)
	editorVariable = regexp.MustCompile(`^(?:[a-z]+(?:[A-Z][a-z]+)+|file)$`)
	holderBefore   = regexp.MustCompile(`([\w.-]+)["']?[=: ]+["']?$`)
	windowsPath    = regexp.MustCompile(`^[A-Za-z]:(?:\\|/[^/])`)
	safeToQuote    = regexp.MustCompile(`^[A-Za-z_][A-Za-z_.:]{0,40}$`)
)

// expand replaces a leading ~ and every ${variable}. One that only an editor
// knows gets a placeholder, and an error. The holder is the name that the text is the
// value of. A name just before a variable, as in "Token: ${X}", takes its place.
func (s scope) expand(text, holder string, env []sandboxscan.Variable) (expanded string, err error) {
	if text == "~" || strings.HasPrefix(text, "~/") {
		text = "${userHome}" + text[1:]
	}
	var out strings.Builder
	end := 0
	for _, match := range variable.FindAllStringSubmatchIndex(text, -1) {
		before, inside := text[end:match[0]], text[match[2]:match[3]]
		if named := holderBefore.FindStringSubmatch(before); named != nil {
			holder = named[1]
		} else if match[0] > 0 || strings.HasPrefix(text[match[1]:], "/") {
			holder = ""
		}
		value, known := s.value(inside, holder, env)
		if !known {
			value, err = s.resolve(credential.Reference{Holder: holder}), unknownVariable(inside)
		}
		out.WriteString(before + value)
		end = match[1]
	}
	return out.String() + text[end:], err
}

// value returns what ${inside} stands for.
func (s scope) value(inside, holder string, env []sandboxscan.Variable) (value string, known bool) {
	switch inside {
	case "workspaceFolder", "workspaceRoot", "cwd":
		return s.workspace(), true
	case "workspaceFolderBasename":
		return filepath.Base(s.workspace()), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	case "userHome":
		home, err := os.UserHomeDir()
		return home, err == nil
	}
	parts := referenceParts.FindStringSubmatch(inside)
	if parts == nil || editorVariable.MatchString(inside) {
		return "", false
	}
	source, name, fallback := parts[1], parts[2], parts[3]
	if source == "input" {
		return s.resolve(credential.Reference{Name: name, Holder: holder, Password: s.passwords[name]}), true
	}
	// A shell or the server itself would look in the entry's own variables.
	if i := slices.IndexFunc(env, func(v sandboxscan.Variable) bool { return v.Name == name }); i >= 0 {
		return env[i].Value, true
	}
	switch name {
	case "PWD", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT":
		return s.workspace(), true
	case "HOME", "USERPROFILE":
		if home, err := os.UserHomeDir(); err == nil { // the rest of our environment is not the config's to read
			return home, true
		}
	}
	if strings.HasSuffix(inside, ":-") && !credential.IsName(name) {
		return "", true
	}
	return s.resolve(credential.Reference{Name: name, Fallback: fallback, Holder: holder}), true
}

func unknownVariable(inside string) error {
	if !safeToQuote.MatchString(inside) {
		inside = "..."
	}
	return fmt.Errorf("only the client knows the value of ${%s}; write the value in its place", inside)
}

// exact is expand for a program or a path, where a placeholder is of no use.
func (s scope) exact(text string, env []sandboxscan.Variable) (string, error) {
	var unknown error
	s.resolve = func(r credential.Reference) string {
		if r.Fallback == "" {
			unknown = unknownVariable(r.Name)
		}
		return r.Fallback
	}
	text, err := s.expand(text, "", env)
	return text, cmp.Or(err, unknown)
}

// path makes a path absolute, and leaves "" as it is.
func (s scope) path(text string) (string, error) {
	path, err := s.exact(text, nil)
	if path == "" || err != nil || windowsPath.MatchString(path) {
		return path, err
	}
	return files.From(s.workspace(), path), nil
}

func (s scope) isFile(text, dir string) bool {
	path, err := s.exact(text, nil)
	if err != nil {
		return false
	}
	info, err := os.Stat(files.From(dir, path))
	return err == nil && !info.IsDir()
}

// maxCommand is what Linux allows. It also stops a long variable being repeated without end.
const maxCommand = 2 << 20

// command expands a program and its arguments.
func (s scope) command(words []string, env []sandboxscan.Variable) ([]string, error) {
	longest, size := 0, 0
	for _, v := range env {
		longest = max(longest, len(v.Value))
	}
	command := make([]string, len(words))
	for i, word := range words {
		var err error
		size += len(word) + longest*strings.Count(word, "${")
		switch {
		case size > maxCommand || strings.ContainsRune(word, 0):
			err = errors.New("the command is too long or has a NUL byte in it; correct it")
		case i == 0:
			command[i], err = s.exact(word, env)
		default:
			command[i], err = s.expand(word, credential.FlagName(words[i-1]), env)
		}
		if err != nil {
			return nil, err
		}
	}
	return command, nil
}
