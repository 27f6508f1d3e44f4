package configfile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/client/credential"
)

// A local is an entry that starts a program, with its words as the client finds them.
type local struct {
	*node
	scope     scope
	dir       string // "" if only the client knows it
	words     []string
	assigned  []*node // before the program
	variables []sandboxscan.Variable
}

// unresolved stands for a value that only the client knows.
func unresolved(r credential.Reference) string { return cmp.Or(r.Fallback, "${"+r.Name+"}") }

func readLocal(n *node, s scope) (l local, err error) {
	l = local{node: n, scope: s}
	if dir, err := s.path(n.get("cwd").text); err == nil {
		l.dir = cmp.Or(dir, s.project)
	}
	if l.words, l.assigned, err = readWords(n, s, l.dir); err != nil {
		return l, err
	}
	l.variables, err = readEnv(n, l.assignments(), s)
	return l, err
}

func (l local) assignments() []*node {
	_, _, env := commandFields(l.node)
	return lastOfEach(slices.Concat(env.children, l.assigned))
}

func (l local) expanded(word string) string {
	word, _ = l.scope.expand(word, "", nil) // the client may know a variable that we do not
	return word
}

// program expands a ~, which a client may do in a command but not in an argument.
func (l local) program() string {
	if rest, ok := strings.CutPrefix(l.words[0], "~/"); ok {
		return l.expanded("~/") + rest
	}
	return l.words[0]
}

// faked returns the command in a form that an error may quote.
func (l local) faked() []string {
	var words []string
	for _, word := range l.words {
		words = append(words, l.expanded(word))
	}
	args, _ := credential.FakeArgs(words[1:], 0)
	return append(words[:1], args...)
}

// folders returns the arguments that are folders, as absolute paths or with their variables unexpanded.
func (l local) folders() (folders []string) {
	for _, word := range l.words[1:] {
		path := files.From(l.dir, l.expanded(word))
		if info, err := os.Stat(path); err != nil || !info.IsDir() || word == "" || !filepath.IsAbs(path) {
			continue
		}
		if variable.MatchString(word) && !strings.HasPrefix(word, "~") {
			path = word
		}
		if !slices.Contains(folders, path) {
			folders = append(folders, path)
		}
	}
	return folders
}
