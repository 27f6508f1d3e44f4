package pin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
)

// A Change is a way in which a server is no longer as it was pinned.
type Change struct {
	// Kind is "file", "tool", "command" or "server", and How is "changed", "added" or "removed".
	Kind string `json:"kind"`
	Name string `json:"name"`
	How  string `json:"how"`
}

func (c Change) String() string { return c.Kind + " " + quote.Shorten(c.Name, 200) + " was " + c.How }

const changed, added, removed = "changed", "added", "removed"

func (e *Entry) isCommandOf(c Code) bool {
	return slices.EqualFunc(e.Runs, c.describe(nil), func(pinned, word string) bool { return pinned == word || pinned == anyValue })
}

// codeChanges also returns the files that are to be run.
func (e *Entry) codeChanges(c Code) (changes []Change, pinned digest.Tree) {
	if !e.isCommandOf(c) {
		changes = append(changes, Change{"command", quote.ShellWords(e.Runs...), changed})
	}
	now, pinned := map[string]string{}, digest.Tree{}
	for path, hash := range c.Files {
		name := c.relative(path)
		if e.Files[name] != "" {
			pinned[path] = hash
		}
		// A project gathers notes and data, which a pinned server is not shown.
		isNews := mounts.IsInstalled(path) || mounts.IsCode(path) || filepath.Base(path) == "package.json"
		if e.Files[name] != "" || isNews && !slices.ContainsFunc(e.Except, func(folder string) bool { return files.Within(name, folder) }) {
			now[name] = hash
		}
	}
	return append(changes, differences("file", e.Files, now, func(name string) bool { return e.Files[name] == now[name] })...), pinned
}

func (e *Entry) toolChanges(listed []mcp.Item) []Change {
	same := map[string]bool{}
	for _, item := range listed {
		wasSame, seen := same[item.Name]
		same[item.Name] = (wasSame || !seen) && e.Tools[item.Name].Matches(item)
	}
	return differences("tool", e.Tools, same, func(name string) bool { return same[name] })
}

func differences[Old, New comparable](kind string, old map[string]Old, now map[string]New, isSame func(string) bool) (changes []Change) {
	for name := range old {
		if _, stays := now[name]; !stays {
			changes = append(changes, Change{kind, name, removed})
		} else if !isSame(name) {
			changes = append(changes, Change{kind, name, changed})
		}
	}
	for name := range now {
		if _, was := old[name]; !was {
			changes = append(changes, Change{kind, name, added})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	return changes
}

// A Failure says why a lock does not let a server start.
type Failure string

func (f Failure) Error() string { return string(f) }

// Admit finds the entry for some code, whatever its name, and returns the files to run.
func (l *Lock) Admit(name string, c Code) (*Entry, digest.Tree, error) {
	var nearest []Change
	for _, byName := range []bool{true, false} {
		for i := range l.Servers {
			e := &l.Servers[i]
			if (e.Name == name) != byName || len(e.Runs) == 0 {
				continue
			}
			changes, pinned := e.codeChanges(c)
			if len(changes) == 0 {
				return e, pinned, nil
			}
			if nearest == nil && (byName || e.Runs[0] == c.describe(nil)[0]) {
				nearest = changes
			}
		}
	}
	if nearest == nil {
		return nil, nil, Failure("it is not in the lock file; vet it with sandboxscan pin")
	}
	var words []string
	for _, change := range nearest {
		words = append(words, change.String())
	}
	return nil, nil, Failure("it fails its pin: " + table.Few(words, 3) + "; see sandboxscan verify, and pin it again if you trust the change")
}

// Excepted returns the folders of data of the entries with a name.
func (l *Lock) Excepted(name string) (folders []string) {
	for _, e := range l.Servers {
		if e.Name == name {
			folders = append(folders, e.Except...)
		}
	}
	return folders
}
