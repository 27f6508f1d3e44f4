package hostfs

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// A host says what a tool may do with the real machine's files.
type host struct {
	grants []*grant
	hidden []string
	// pinned stay where they are, as do the folders above them. Moving one
	// would take it out from under its rule.
	pinned []string
}

func newHost(folders []sandboxscan.Folder, hide []string) (*host, error) {
	h := &host{}
	if len(folders) == 0 {
		return h, nil
	}
	if errUnsupported != nil {
		return nil, errUnsupported
	}
	for _, name := range hide {
		names, err := aliases(name)
		// A loop of links leads to nothing more to hide.
		if err != nil && err != syscall.ELOOP {
			return nil, fmt.Errorf("cannot hide %s: %w", name, err)
		}
		h.hidden = append(h.hidden, names...)
	}
	h.pinned = slices.Clone(h.hidden)
	for _, folder := range folders {
		if err := h.grant(folder); err != nil {
			h.close()
			return nil, fmt.Errorf("cannot show %s: %w", folder.Path, files.Cause(err))
		}
	}
	return h, nil
}

func (h *host) grant(folder sandboxscan.Folder) error {
	names, err := aliases(folder.Path)
	if err != nil || slices.ContainsFunc(names, h.hides) {
		return err
	}
	links, real := names[:len(names)-1], names[len(names)-1]
	g := &grant{shown: path.Clean(folder.Path), real: real, writable: folder.Writable}
	if err := g.open(); err != nil {
		return err
	}
	h.grants, h.pinned = append(h.grants, g), append(h.pinned, links...)
	if !g.writable {
		h.pinned = append(h.pinned, real)
	}
	return nil
}

func (h *host) close() {
	for _, g := range h.grants {
		g.root.Close()
	}
}

// shownAt returns the deepest grant that the tool sees at or above name, or nil.
func (h *host) shownAt(name string) (deepest *grant) {
	for _, g := range h.grants {
		if files.Within(name, g.shown) && (deepest == nil || len(g.shown) > len(deepest.shown)) {
			deepest = g
		}
	}
	return deepest
}

func (h *host) showsBelow(folder string) bool {
	return slices.ContainsFunc(h.grants, func(g *grant) bool { return files.Within(g.shown, folder) })
}

// unalias replaces the part of a path that names a grant with the grant's real path.
func (h *host) unalias(name string) string {
	if g := h.shownAt(name); g != nil {
		return path.Join(g.real, strings.TrimPrefix(name, g.shown))
	}
	return name
}

// outermost returns the grant from which to walk to a real path, or nil.
func (h *host) outermost(real string) (outer *grant) {
	for _, g := range h.grants {
		if files.Within(real, g.real) && (outer == nil || len(g.real) < len(outer.real)) {
			outer = g
		}
	}
	return outer
}

// writable goes by the deepest grant. Of two for one path, a read-only one holds.
func (h *host) writable(real string) (writable bool) {
	depth := 0
	for _, g := range h.grants {
		if files.Within(real, g.real) && (len(g.real) > depth || len(g.real) == depth && writable) {
			depth, writable = len(g.real), g.writable
		}
	}
	return writable
}

func (h *host) movable(real string) bool {
	return h.writable(path.Dir(real)) && h.writable(real) && !holdsAny(real, h.pinned)
}

func (h *host) hides(real string) bool {
	return slices.ContainsFunc(h.hidden, func(hidden string) bool { return files.Within(real, hidden) })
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
