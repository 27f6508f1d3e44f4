package guard

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// The most requests that may be under way, for one server and for all.
const mostForOne, mostWaiting = 1024, 16 * 1024

// A client is the model's end.
type client struct {
	*mcp.Peer
	write func(message []byte) error
	// hello is what it said of itself, once it has been greeted. Ready says that it may be asked things.
	hello atomic.Pointer[mcp.Object]
	ready atomic.Bool
	// level is that of the logs that it wants.
	level atomic.Pointer[string]

	answering sync.WaitGroup
	lock      sync.Mutex
	requests  map[string]*request // by id
}

func newClient(out io.Writer, gone func()) *client {
	var writing sync.Mutex
	c := &client{requests: map[string]*request{}, write: func(message []byte) error {
		writing.Lock()
		defer writing.Unlock()
		_, err := out.Write(append(message, '\n'))
		if err != nil {
			gone()
		}
		return err
	}}
	c.Peer = mcp.NewPeer(c.write)
	return c
}

// A request is one of the client's, from its arrival to its answer.
type request struct {
	// ctx ends when the request is answered or cancelled.
	ctx    context.Context
	cancel context.CancelFunc
	method string
	params mcp.Object
	// answer counts only the first time.
	answer func(mcp.Reply)

	trace string
	// subject names it in the log, and action in a route.
	subject, action string
	// round is that of the burst that it is one too many for, or 0.
	round int
}

func (g *guard) readClient(in io.Reader, requests chan<- *request) {
	defer close(requests)
	c := g.client
	defer c.Close(mcp.Failure(mcp.CodeInternal, "the client has gone"))
	for line, whole := range mcp.Lines(in, mcp.LongestMessage) {
		messages, _ := mcp.MessagesIn(line)
		if len(messages) == 0 {
			_ = c.write(unreadable(line, whole))
		}
		collect := c.collector(line, messages)
		for _, raw := range messages {
			switch message := mcp.As[mcp.Object](raw); {
			case !message.Has("method"):
				c.Complete(message)
			case message.Has("id"):
				c.accept(g.ctx, message, collect, requests)
			case message.Text("method") == mcp.Cancelled:
				c.withdraw(message.Object("params")["requestId"])
			case len(requests) < cap(requests):
				requests <- &request{method: message.Text("method")}
			}
		}
	}
}

func unreadable(line []byte, whole bool) []byte {
	reply := mcp.Failure(mcp.CodeParse, "the line is not JSON")
	if !whole {
		reply = mcp.Failure(mcp.CodeRequest, "the message is over 16 MiB, which is the guard's limit")
	} else if json.Valid(line) {
		reply = mcp.Failure(mcp.CodeRequest, "the line is no JSON-RPC message")
	}
	if id := mcp.IDIn(line); id != nil {
		return reply.To(id)
	}
	return reply.To(json.RawMessage("null"))
}

// collector returns what takes the answer to each request on a line, or nil for
// one that was cancelled. Those of a batch go back together.
func (c *client) collector(line []byte, messages []json.RawMessage) func(json.RawMessage) {
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("[")) {
		return func(answer json.RawMessage) {
			if answer != nil {
				_ = c.write(answer) // a failure ends the guard
			}
		}
	}
	var lock sync.Mutex
	var answers []json.RawMessage
	awaited := len(slices.DeleteFunc(slices.Clone(messages), func(raw json.RawMessage) bool {
		message := mcp.As[mcp.Object](raw)
		return !message.Has("method") || !message.Has("id")
	}))
	return func(answer json.RawMessage) {
		lock.Lock()
		defer lock.Unlock()
		if answer != nil {
			answers = append(answers, answer)
		}
		if awaited--; awaited == 0 && len(answers) > 0 {
			_ = c.write(mcp.Encode(answers))
		}
	}
}

func (c *client) accept(ctx context.Context, message mcp.Object, collect func(json.RawMessage), requests chan<- *request) {
	id := message["id"]
	r := &request{method: message.Text("method"), params: message.Object("params"), trace: newTraceID()}
	ctx, cancel := context.WithCancel(ctx)
	var once sync.Once
	finish := func(answer json.RawMessage) {
		once.Do(func() {
			c.lock.Lock()
			if c.requests[string(id)] == r {
				delete(c.requests, string(id))
			}
			c.lock.Unlock()
			cancel()
			collect(answer)
			c.answering.Done()
		})
	}
	r.ctx, r.cancel, r.answer = ctx, func() { finish(nil) }, func(reply mcp.Reply) { finish(reply.To(id)) }
	c.answering.Add(1)
	c.lock.Lock()
	c.requests[string(id)] = r
	isFlood := len(c.requests) > mostWaiting || len(requests) == cap(requests)
	c.lock.Unlock()
	if isFlood {
		r.refuse("too many requests are under way; wait for some to finish")
	} else {
		requests <- r
	}
}

func (c *client) withdraw(id json.RawMessage) {
	c.lock.Lock()
	r := c.requests[string(id)]
	c.lock.Unlock()
	if r != nil {
		r.cancel()
	}
}

// refuse answers a tool call with a result, since that is what a model gets to read.
func (r *request) refuse(reason string) {
	const byGuard = -32001
	text := "sandboxscan guard: " + reason
	if r.method != mcp.CallTool {
		r.answer(mcp.Failure(byGuard, text))
		return
	}
	content := []mcp.Object{{"type": mcp.Encode("text"), "text": mcp.Encode(text)}}
	r.answer(mcp.Success(mcp.Object{"content": mcp.Encode(content), "isError": mcp.Encode(true)}))
}
