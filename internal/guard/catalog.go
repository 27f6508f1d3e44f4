package guard

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// An item is a tool, a prompt, a resource or a template, as it was judged.
type item struct {
	// own is the server's name for it, name that in shown, and subject what the log calls it.
	own, name, subject string
	shown              json.RawMessage
	// withheld is the reason, if it is.
	withheld, layer string
	// input and output are compiled when first needed.
	input, output func() *screen.Schema
}

// A catalog is one listing, and never changes.
type catalog struct {
	items  []*item
	byName map[string]*item
	// byDefinition keeps an unchanged item from being judged, and logged, again.
	byDefinition map[string]*item
}

// A shelf holds a server's latest catalog of one kind.
type shelf struct {
	list    mcp.List
	catalog atomic.Pointer[catalog]
	fresh   atomic.Bool
	busy    chan struct{}
}

func newShelf(l mcp.List) *shelf {
	s := &shelf{list: l, busy: make(chan struct{}, 1)}
	s.catalog.Store(&catalog{})
	return s
}

func (s *server) catalog(kind mcp.Kind) *catalog { return s.shelves[kind].catalog.Load() }

// refreshIfStale also waits for a listing that is under way.
func (s *server) refreshIfStale(ctx context.Context, kind mcp.Kind) {
	if shelf := s.shelves[kind]; !shelf.fresh.Load() || len(shelf.busy) > 0 {
		s.relist(ctx, shelf, false)
	}
}

// refresh asks even if no change was announced, since a rug-pull need not be.
func (s *server) refresh(ctx context.Context, l mcp.List) { s.relist(ctx, s.shelves[l.Kind], true) }

// relist leaves the last catalog, which was vetted, if the server does not answer.
func (s *server) relist(ctx context.Context, shelf *shelf, always bool) {
	const patience = 10 * time.Second
	if s.greeting.Load() == nil || !shelf.list.IsOffered(s.capabilities()) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	select {
	case shelf.busy <- struct{}{}:
		defer func() { <-shelf.busy }()
	case <-ctx.Done():
		return
	}
	if shelf.fresh.Swap(true) && !always {
		return
	}
	size := 0
	listed, whole := shelf.list.Fetch(func(params mcp.Object) (mcp.Object, bool) {
		reply := s.Ask(ctx, shelf.list.Method, s.withMeta(params))
		size += len(reply.Result)
		return mcp.As[mcp.Object](reply.Result), !reply.Ours && size <= mcp.LongestMessage
	})
	if whole {
		shelf.catalog.Store(s.newCatalog(listed, shelf.catalog.Load()))
	} else if errors.Is(ctx.Err(), context.Canceled) {
		shelf.fresh.Store(false)
	} else if s.failure() == "" {
		s.record(note{event: eventWarning, subject: shelf.list.Method, reason: "the server did not finish its list within 10 s and 16 MiB"})
	}
}

func (s *server) withMeta(params mcp.Object) mcp.Object {
	if s.isStateless() {
		return s.guard.client.withMeta(params)
	}
	return params
}

func (s *server) newCatalog(listed []mcp.Item, old *catalog) *catalog {
	c := &catalog{byName: map[string]*item{}, byDefinition: map[string]*item{}}
	for i, vetted := range s.vet(listed, old.byDefinition) {
		c.byDefinition[string(listed[i].Definition)] = vetted
		if first := c.byName[vetted.name]; first == nil {
			c.items, c.byName[vetted.name] = append(c.items, vetted), vetted
		} else if vetted.withheld != "" {
			// A call cannot say which of the two it means.
			c.items[slices.Index(c.items, first)], c.byName[vetted.name] = vetted, vetted
		}
	}
	return c
}
