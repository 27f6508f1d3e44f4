package guard

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// definedParams are all that any of the requests that go to a server may have.
var definedParams = []string{"name", "arguments", "uri", "ref", "argument", "context", "_meta"}

func (s *server) forward(r *request, it *item, said []string) {
	params := mcp.Object{}
	for _, key := range definedParams {
		if document, isObject := screen.Parse(r.params[key], ""); isObject {
			params[key] = document.JSON() // as it was checked, with no key twice
		} else if r.params.Has(key) {
			params[key] = r.params[key]
		}
	}
	if ref := params.Object("ref"); it != nil && ref.Has("name") {
		ref["name"] = mcp.Encode(it.own)
		params["ref"] = mcp.Encode(ref)
	} else if it != nil && params.Has("name") {
		params["name"] = mcp.Encode(it.own)
	}
	if token := params.Object("_meta")["progressToken"]; token != nil {
		s.progress.Store(tokenKey(token), r)
		context.AfterFunc(r.ctx, func() { s.progress.CompareAndDelete(tokenKey(token), r) })
	}
	s.call(r, params, 0, func(reply mcp.Reply) { s.deliver(r, it, said, reply) })
}

// tokenKey is the same however a string is escaped.
func tokenKey(token json.RawMessage) string { return cmp.Or(mcp.As[string](token), string(token)) }

// call goes on for as many rounds as a stateless server wants input.
func (s *server) call(r *request, params mcp.Object, round int, done func(mcp.Reply)) {
	if r.ctx.Err() != nil {
		return
	}
	s.Start(r.ctx, r.method, s.withMeta(params), func(reply mcp.Reply) {
		if !s.isStateless() {
			done(reply)
			return
		}
		result := mcp.As[mcp.Object](reply.Result)
		if !mcp.WantsInput(result) {
			done(mcp.Reply{Result: mcp.AsOlder(reply.Result), Error: reply.Error, Ours: reply.Ours})
			return
		}
		go func() {
			if next, ok := mcp.NextRound(round, params, result, func(request mcp.Object) json.RawMessage { return s.askAndWait(r.ctx, request) }); ok {
				s.call(r, next, round+1, done)
			} else {
				r.refuse("the server keeps asking for more input")
			}
		}()
	})
}
