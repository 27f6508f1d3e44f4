package source

import (
	"maps"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// A String is a constant text in the source.
type String struct {
	Value string
	Place tree.Place
}

// Strings returns each text of at least four bytes, once for each line that has it.
func (s *Server) Strings() (all []String) {
	const shortest = 4
	if s.Program == nil {
		return nil
	}
	seen := map[String]bool{}
	for _, name := range slices.Sorted(maps.Keys(s.Program.Modules)) {
		s.Program.Modules[name].Walk(func(n *tree.Node) {
			if n.Op != tree.Text || len(n.Name) < shortest {
				return
			}
			if found := (String{n.Name, s.Program.Place(n.At)}); found.Place.File != "" && !seen[found] {
				seen[found], all = true, append(all, found)
			}
		})
	}
	return all
}
