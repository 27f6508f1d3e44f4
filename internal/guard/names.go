package guard

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// An owner is a server, and its own name for a tool or a prompt.
type owner struct {
	server *server
	name   string
}

// qualify returns the name for when another server has the same. It works at any time.
func (s *server) qualify(name string) string { return s.Name + "__" + name }

// owners counts stopped servers too, so that no other can take over their names.
func (g *guard) owners(kind mcp.Kind, name string) (owners []owner) {
	for _, s := range g.servers {
		if own, ok := strings.CutPrefix(name, s.qualify("")); ok && s.catalog(kind).byName[own] != nil {
			return []owner{{s, own}}
		}
	}
	for _, s := range g.servers {
		if s.catalog(kind).byName[name] != nil {
			owners = append(owners, owner{s, name})
		}
	}
	return owners
}

// list has the items of every server on one page.
func (g *guard) list(ctx context.Context, l mcp.List) mcp.Reply {
	g.listed.Store(l.Kind, true)
	g.each(func(s *server) { s.refresh(ctx, l) })
	definitions := []json.RawMessage{}
	for _, s := range g.servers {
		for _, item := range s.catalog(l.Kind).items {
			if s.failure() != "" || item.withheld != "" {
				continue
			}
			definition := item.shown
			if l.ItemKey == "name" && !slices.Equal(g.owners(l.Kind, item.name), []owner{{s, item.name}}) {
				renamed := mcp.As[mcp.Object](definition)
				renamed["name"] = mcp.Encode(s.qualify(item.name))
				definition = mcp.Encode(renamed)
			}
			definitions = append(definitions, definition)
		}
	}
	return mcp.Success(mcp.Object{l.Items: mcp.Encode(definitions)})
}

// nearest returns the servers that list a resource, or else those with the
// template or resource that starts most as it does, from its scheme on.
func nearest(servers []*server, uri string) (found []*server) {
	best := strings.Index(uri, ":") + 1
	for _, s := range servers {
		score := 0
		for _, item := range slices.Concat(s.catalog(mcp.Resource).items, s.catalog(mcp.Template).items) {
			shared := 0
			for shared < min(len(uri), len(item.name)) && uri[shared] == item.name[shared] {
				shared++
			}
			if item.name == uri {
				shared++
			}
			score = max(score, shared)
		}
		if score > best {
			best, found = score, nil
		}
		if score == best {
			found = append(found, s)
		}
	}
	return found
}
