package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

const (
	subscribe, unsubscribe = "resources/subscribe", "resources/unsubscribe"
	rootsChanged           = "notifications/roots/list_changed"
)

func (g *guard) dispatch(r *request) {
	switch {
	case r.answer == nil:
		g.hear(r.method)
		return
	case r.method == "ping":
		r.answer(mcp.Success(mcp.Object{}))
		return
	case r.method == mcp.Discover:
		// The client then sends initialize, after which servers of any revision can ask it things.
		r.answer(mcp.Failure(mcp.CodeNoMethod, "the guard starts with initialize"))
		return
	case r.method == mcp.Initialize:
		r.answer(g.greet(r.params))
		return
	}
	g.open()
	if i := slices.IndexFunc(mcp.Lists, func(l mcp.List) bool { return l.Method == r.method }); i >= 0 {
		go func() { r.answer(g.list(r.ctx, mcp.Lists[i])) }()
		return
	}
	switch ref := r.params.Object("ref"); {
	case r.method == mcp.CallTool:
		r.round = g.burst.arrive(g.budgets())
		g.sendByName(r, mcp.Tool, r.params)
	case r.method == mcp.GetPrompt:
		g.sendByName(r, mcp.Prompt, r.params)
	case r.method == mcp.ReadResource, r.method == subscribe, r.method == unsubscribe:
		g.sendByURI(r, r.params.Text("uri"))
	case r.method == mcp.Complete && ref.Has("name"):
		g.sendByName(r, mcp.Prompt, ref)
	case r.method == mcp.Complete:
		g.sendByURI(r, ref.Text("uri"))
	case r.method == mcp.SetLevel:
		g.setLevel(r)
	default:
		r.answer(mcp.Failure(mcp.CodeNoMethod, "Method not found"))
	}
}

func (g *guard) hear(notification string) {
	switch notification {
	case mcp.Initialized:
		g.open()
	case rootsChanged:
		for _, s := range g.servers {
			if s.greeting.Load() != nil && !s.isStateless() {
				s.Notify(rootsChanged, nil)
			}
		}
	}
}

func (g *guard) setLevel(r *request) {
	g.client.level.Store(new(r.params.Text("level")))
	for _, s := range g.servers {
		if s.capabilities().Has("logging") && !s.isStateless() {
			s.Start(g.ctx, mcp.SetLevel, mcp.Object{"level": r.params["level"]}, func(mcp.Reply) {})
		}
	}
	r.answer(mcp.Success(mcp.Object{}))
}

func (g *guard) sendByName(r *request, kind mcp.Kind, named mcp.Object) {
	if name := named.Text("name"); len(g.owners(kind, name)) > 0 {
		g.sendToOwner(r, kind, name)
	} else {
		g.afterListing(r, func() { g.sendToOwner(r, kind, name) }, kind)
	}
}

// afterListing waits only the first time, so that the calls after it keep their order. Later, a server that hangs holds up no other.
func (g *guard) afterListing(r *request, then func(), kinds ...mcp.Kind) {
	work := func() {
		g.each(func(s *server) {
			for _, kind := range kinds {
				s.refreshIfStale(r.ctx, kind)
			}
		})
		then()
	}
	if _, wasListed := g.listed.LoadOrStore(kinds[0], true); wasListed {
		go work()
	} else {
		work()
	}
}

func (g *guard) sendToOwner(r *request, kind mcp.Kind, name string) {
	owners := g.owners(kind, name)
	switch stopped := slices.IndexFunc(g.servers, func(s *server) bool { return s.failure() != "" }); {
	case len(owners) == 1:
		owners[0].server.enqueue(r, kind, owners[0].name)
	case len(owners) > 1:
		var names []string
		for _, o := range owners {
			names = append(names, o.server.qualify(o.name))
		}
		r.answer(mcp.Failure(mcp.CodeParams, fmt.Sprintf("several servers have that %s; use %s", kind, strings.Join(names, " or "))))
	case len(g.servers) == 1:
		// Its lane knows whether a name that was never listed may pass.
		g.servers[0].enqueue(r, kind, name)
	case stopped >= 0:
		r.answer(mcp.Failure(mcp.CodeParams, fmt.Sprintf("unknown %s; %s", kind, g.servers[stopped].failure())))
	default:
		r.answer(mcp.Failure(mcp.CodeParams, "unknown "+string(kind)))
	}
}

func (g *guard) sendByURI(r *request, uri string) {
	offering := slices.DeleteFunc(slices.Clone(g.servers), func(s *server) bool { return !s.capabilities().Has("resources") })
	switch {
	case len(g.servers) == 1:
		g.servers[0].enqueue(r, mcp.Resource, uri)
	case len(offering) == 1:
		offering[0].enqueue(r, mcp.Resource, uri)
	default:
		g.afterListing(r, func() {
			if owners := nearest(offering, uri); len(owners) == 1 {
				owners[0].enqueue(r, mcp.Resource, uri)
			} else {
				r.answer(mcp.Failure(mcp.CodeNoResource, "the resource is not that of exactly one server"))
			}
		}, mcp.Resource, mcp.Template)
	}
}
