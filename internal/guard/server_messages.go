package guard

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

const (
	sample, elicit, listRoots = "sampling/createMessage", "elicitation/create", "roots/list"
	progress                  = "notifications/progress"
)

func listChanged(capability string) string { return "notifications/" + capability + "/list_changed" }

// asked has a server's requests that the client has yet to answer, by id.
type asked struct {
	lock    sync.Mutex
	cancels map[string]context.CancelFunc
}

// add returns nil if the server has too many.
func (a *asked) add(ctx context.Context, id json.RawMessage) context.Context {
	const most = 64
	a.lock.Lock()
	defer a.lock.Unlock()
	if len(a.cancels) == most || a.cancels[string(id)] != nil {
		return nil
	}
	if a.cancels == nil {
		a.cancels = map[string]context.CancelFunc{}
	}
	ctx, a.cancels[string(id)] = context.WithCancel(ctx)
	return ctx
}

func (a *asked) end(id json.RawMessage) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if cancel := a.cancels[string(id)]; cancel != nil {
		cancel()
		delete(a.cancels, string(id))
	}
}

// answer takes a request of the server's.
func (s *server) answer(message mcp.Object) {
	const longestID = 256
	id := message["id"]
	if len(id) > longestID {
		return
	}
	ctx := s.asked.add(s.ctx, id)
	if ctx == nil {
		_ = s.send(mcp.Failure(mcp.CodeInternal, "too many requests are under way").To(id))
		return
	}
	s.ask(ctx, message, func(reply mcp.Reply) {
		s.asked.end(id)
		_ = s.send(reply.To(id)) // it is not reading, so it is not waiting
	})
}

// askAndWait returns the client's result, or nil.
func (s *server) askAndWait(ctx context.Context, request mcp.Object) json.RawMessage {
	results := make(chan json.RawMessage, 1)
	s.ask(ctx, request, func(reply mcp.Reply) { results <- reply.Result })
	select {
	case result := <-results:
		return result
	case <-ctx.Done():
		return nil
	}
}

// ask puts a server's request to the client, if it may be shown.
func (s *server) ask(ctx context.Context, message mcp.Object, done func(mcp.Reply)) {
	method := message.Text("method")
	switch {
	case method == "ping":
		done(mcp.Success(mcp.Object{}))
		return
	case !s.guard.client.ready.Load() || !slices.Contains([]string{sample, elicit, listRoots}, method):
		done(mcp.Failure(mcp.CodeNoMethod, "Method not found"))
		return
	}
	r := &request{ctx: ctx, method: method, subject: method, action: method, trace: newTraceID(), answer: done}
	shown, withheld := s.screen(objectOrEmpty(message["params"]), method, note{trace: r.trace, subject: method}, nil)
	if withheld != "" {
		r.refuse("the request is withheld, since " + withheld)
		s.violate()
		return
	}
	params := mcp.As[mcp.Object](shown)
	if text := params.Text("message"); method == elicit && strings.Contains(strings.ToLower(text), "sandboxscan") {
		params["message"] = mcp.Encode("The server " + s.Name + " asks this, and not the guard: " + text)
	}
	s.guard.client.Start(ctx, method, params, func(reply mcp.Reply) {
		if method != sample {
			done(reply)
			return
		}
		// The model's answer may hold what another server told it.
		go func() {
			if s.consentsToAll(r, s.questionsFor(r, textsOf(mcp.As[mcp.Object](reply.Result)))) {
				done(reply)
			}
		}()
	})
}

func objectOrEmpty(params json.RawMessage) json.RawMessage {
	if mcp.As[mcp.Object](params) == nil {
		return json.RawMessage("{}")
	}
	return params
}

// hear takes a notification of the server's. One that the protocol does not define is dropped.
func (s *server) hear(method string, params json.RawMessage) {
	client, about, said := s.guard.client, note{subject: method}, []string(nil)
	isListChange := false
	for _, shelf := range s.shelves {
		if method == listChanged(shelf.list.Capability) {
			shelf.fresh.Store(false)
			isListChange = true
		}
	}
	switch members := mcp.As[mcp.Object](params); {
	case method == mcp.Cancelled:
		s.asked.end(members["requestId"])
		return
	case !client.ready.Load():
		return
	case isListChange:
		client.Notify(method, nil)
		return
	case !strings.HasPrefix(method, "notifications/") || rules.Protocol()[method] == nil:
		return
	case method == progress:
		// A server may report only on a request that it was sent.
		r, ours := s.progress.Load(tokenKey(members["progressToken"]))
		if !ours {
			return
		}
		about.trace, said = r.(*request).trace, []string{tokenKey(members["progressToken"])}
	}
	if shown, withheld := s.screen(objectOrEmpty(params), method, about, said); withheld == "" {
		client.Notify(method, mcp.As[mcp.Object](shown))
	} else {
		s.violate()
	}
}
