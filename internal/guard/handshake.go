package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/version"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

var revisions = []string{"2024-11-05", "2025-03-26", "2025-06-18", mcp.LastInitialize}

// A greeting is what came of a server's handshake.
type greeting struct {
	revision     string
	capabilities mcp.Object
	// description has its serverInfo and instructions, if they may be shown.
	description mcp.Object
}

func (s *server) capabilities() mcp.Object {
	return cmp.Or(s.greeting.Load(), &greeting{}).capabilities
}

// isStateless reports whether the server speaks only the revision that has no handshake.
func (s *server) isStateless() bool {
	return cmp.Or(s.greeting.Load(), &greeting{}).revision == mcp.Newest
}

// greet passes the client's handshake to every server, and answers for them all.
func (g *guard) greet(params mcp.Object) mcp.Reply {
	revision := params.Text("protocolVersion")
	if !slices.Contains(revisions, revision) {
		revision = mcp.LastInitialize
	}
	// Only what the guard can screen is offered.
	offered := mcp.Object{}
	for _, name := range []string{"roots", "sampling", "elicitation"} {
		if capabilities := params.Object("capabilities"); capabilities.Has(name) {
			offered[name] = capabilities[name]
		}
	}
	hello := mcp.Object{"protocolVersion": mcp.Encode(revision), "capabilities": mcp.Encode(offered), "clientInfo": identity()}
	if params.Has("clientInfo") {
		hello["clientInfo"] = params["clientInfo"]
	}
	if g.client.hello.CompareAndSwap(nil, &hello) {
		g.each(func(s *server) { s.greet(hello) })
	}
	if !slices.ContainsFunc(g.servers, func(s *server) bool { return s.greeting.Load() != nil }) {
		return mcp.Failure(mcp.CodeInternal, "sandboxscan guard: "+g.servers[0].failure())
	}
	return mcp.Success(g.describe(revision))
}

func identity() json.RawMessage {
	return mcp.Encode(map[string]string{"name": "sandboxscan-guard", "version": version.Release()})
}

func (g *guard) describe(revision string) mcp.Object {
	result := mcp.Object{"protocolVersion": mcp.Encode(revision), "serverInfo": identity()}
	capabilities := map[string]map[string]bool{"tools": {"listChanged": true}}
	var instructions []string
	for _, s := range g.servers {
		greeted := s.greeting.Load()
		if greeted == nil {
			continue
		}
		for name, changes := range map[string]bool{"prompts": true, "resources": true, "logging": false, "completions": false} {
			if greeted.capabilities.Has(name) && capabilities[name] == nil {
				if capabilities[name] = map[string]bool{}; changes {
					capabilities[name]["listChanged"] = true
				}
			}
		}
		if mcp.As[bool](greeted.capabilities.Object("resources")["subscribe"]) && !s.isStateless() {
			capabilities["resources"]["subscribe"] = true
		}
		if text := greeted.description.Text("instructions"); text != "" && len(g.servers) > 1 {
			instructions = append(instructions, "Server "+s.Name+":\n"+text)
		}
		if len(g.servers) == 1 {
			if maps.Copy(result, greeted.description); slices.Contains(revisions, greeted.revision) {
				result["protocolVersion"] = mcp.Encode(greeted.revision)
			}
		}
	}
	if result["capabilities"] = mcp.Encode(capabilities); len(instructions) > 0 {
		result["instructions"] = mcp.Encode(strings.Join(instructions, "\n\n"))
	}
	return result
}

// greet tries initialize first, since discovery ends some older servers and leaves others silent.
func (s *server) greet(hello mcp.Object) {
	ctx, cancel := context.WithTimeout(s.ctx, s.Startup)
	defer cancel()
	reply := s.Ask(ctx, mcp.Initialize, hello)
	result := mcp.As[mcp.Object](reply.Result)
	revision := result.Text("protocolVersion")
	if result == nil && !reply.Ours {
		reply = s.Ask(ctx, mcp.Discover, s.guard.client.withMeta(nil))
		if result, revision = mcp.As[mcp.Object](reply.Result), mcp.Newest; !mcp.OffersNewest(result) {
			result = nil
		}
	}
	switch {
	case result != nil:
		s.greeting.Store(&greeting{revision, result.Object("capabilities"), s.vetDescription(result)})
	case s.failure() != "":
	case reply.Ours:
		s.crash("did not answer the handshake in " + s.Startup.String())
	default:
		s.crash("refused the handshake")
	}
}

// vetDescription judges the two fields apart, so that one may pass without the other.
func (s *server) vetDescription(result mcp.Object) mcp.Object {
	shown := mcp.Object{}
	for _, field := range []mcp.Object{{"serverInfo": mcp.Encode(mcp.ServerInfo(result))}, {"instructions": result["instructions"]}} {
		if field.Has("serverInfo") || field.Text("instructions") != "" {
			if vetted := s.vet([]mcp.Item{{Kind: mcp.Server, Definition: mcp.Encode(field)}}, nil)[0]; vetted.withheld == "" {
				maps.Copy(shown, mcp.As[mcp.Object](vetted.shown))
			}
		}
	}
	return shown
}

// open ends the handshakes. A client that has skipped its own is taken to have no capabilities.
func (g *guard) open() {
	if g.client.ready.Load() {
		return
	}
	g.greet(nil)
	g.client.ready.Store(true)
	for _, s := range g.servers {
		if s.isStateless() {
			wanted := json.RawMessage(`{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":true}`)
			s.Start(s.ctx, "subscriptions/listen", g.client.withMeta(mcp.Object{"notifications": wanted}), func(mcp.Reply) {})
		} else if s.greeting.Load() != nil {
			s.Notify(mcp.Initialized, nil)
		}
	}
}

// withMeta adds what a stateless server wants with each request.
func (c *client) withMeta(params mcp.Object) mcp.Object {
	hello := *c.hello.Load()
	meta, all := mcp.RequestMeta(hello["clientInfo"], hello["capabilities"], *cmp.Or(c.level.Load(), new(""))), mcp.Object{}
	maps.Copy(all, params)
	maps.Copy(meta, params.Object("_meta"))
	all["_meta"] = mcp.Encode(meta)
	return all
}
