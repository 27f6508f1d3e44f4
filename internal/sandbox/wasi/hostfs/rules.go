package hostfs

import (
	"path"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// shownAt returns the deepest grant that the tool sees at or above name, or nil.
func (t *Tree) shownAt(name string) (deepest *grant) {
	for _, g := range t.grants {
		if files.Within(name, g.shown) && (deepest == nil || len(g.shown) > len(deepest.shown)) {
			deepest = g
		}
	}
	return deepest
}

func (t *Tree) showsBelow(folder string) bool {
	return slices.ContainsFunc(t.grants, func(g *grant) bool { return files.Within(g.shown, folder) })
}

// unalias replaces the part of a path that names a grant with the grant's real path.
func (t *Tree) unalias(name string) string {
	if g := t.shownAt(name); g != nil {
		return path.Join(g.real, strings.TrimPrefix(name, g.shown))
	}
	return name
}

// outermost returns the grant from which to walk to a real path, or nil.
func (t *Tree) outermost(real string) (outer *grant) {
	for _, g := range t.grants {
		if files.Within(real, g.real) && (outer == nil || len(g.real) < len(outer.real)) {
			outer = g
		}
	}
	return outer
}

// writable goes by the deepest grant. If a path is granted twice, read-only wins.
func (t *Tree) writable(real string) (writable bool) {
	depth := 0
	for _, g := range t.grants {
		if files.Within(real, g.real) && (len(g.real) > depth || len(g.real) == depth && writable) {
			depth, writable = len(g.real), g.writable
		}
	}
	return writable
}

func (t *Tree) movable(real string) bool {
	return t.writable(path.Dir(real)) && t.writable(real) && !holdsAny(real, t.fixed)
}

func (t *Tree) hides(real string) bool {
	return slices.ContainsFunc(t.hidden, func(hidden string) bool { return files.Within(real, hidden) })
}

// holdsAny reports whether one of the paths is the folder, or lies below it.
func holdsAny(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(name string) bool { return files.Within(name, folder) })
}

// stepsToward returns the names in a folder that lead to any of the paths.
func stepsToward(folder string, paths []string) (names []string) {
	prefix := strings.TrimSuffix(folder, "/") + "/"
	for _, name := range paths {
		if rest, below := strings.CutPrefix(name, prefix); below && rest != "" {
			first, _, _ := strings.Cut(rest, "/")
			names = append(names, first)
		}
	}
	return names
}
