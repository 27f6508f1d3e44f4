package outputs

import (
	"encoding/json"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// A message is a JSON-RPC message from a server.
type message struct {
	// key finds it again in another run. Origin names it for people: "tool forecast, notifications/message".
	key, origin string
	raw         []byte
}

// messages returns none for a nil conversation.
func messages(c *sandboxscan.Conversation) (all []message) {
	if c == nil {
		return nil
	}
	counts := map[string]int{}
	numbered := func(name string) string {
		counts[name]++
		return name + " " + strconv.Itoa(counts[name])
	}
	for _, e := range c.Exchanges {
		for _, aside := range e.Asides {
			var head struct{ Method string }
			_ = json.Unmarshal(aside, &head) // a reply to no request has no method
			method := quote.Shorten(head.Method, 60)
			// The key leaves out the subject, since a late notification may come during any call.
			all = append(all, message{numbered("aside " + method), strings.TrimSpace(e.Subject + ", " + method), aside})
		}
		// An unanswered request takes a number too, so that later keys do not shift.
		all = append(all, message{numbered(e.Subject), e.Subject + ",", e.Reply})
	}
	return slices.DeleteFunc(all, func(m message) bool { return m.raw == nil })
}

// sink names a leaf of the message, or the whole message if the path is empty.
func (m message) sink(path string) sandboxscan.Sink {
	return sandboxscan.Sink{Channel: sandboxscan.ChannelMCP, Position: strings.TrimSuffix(strings.TrimSpace(m.origin+" "+path), ",")}
}

var messageID = regexp.MustCompile(`"id": ?\d{1,7}\b`)

// distinctMessages yields a message once, however many calls it answered, and without the id that we chose.
func distinctMessages(c *sandboxscan.Conversation) iter.Seq[message] {
	return sequence(func(emit func(message)) {
		seen := map[string]bool{}
		for _, m := range messages(c) {
			if id := messageID.FindIndex(m.raw); id != nil {
				m.raw = slices.Concat(m.raw[:id[0]], []byte(`"id":0`), m.raw[id[1]:])
			}
			if !seen[string(m.raw)] {
				seen[string(m.raw)] = true
				emit(m)
			}
		}
	})
}

// messageTexts emits each message's new strings and then the message whole. It returns the size of the messages.
func messageTexts(c *sandboxscan.Conversation, emit func(Text)) (offset int) {
	seen := map[string]bool{}
	for m := range distinctMessages(c) {
		document := string(m.raw)
		for leaf := range Leaves(m.raw) {
			if leaf.IsString && !seen[leaf.Text] {
				emit(Text{Sink: m.sink(leaf.Path), Value: leaf.Text, Document: document, Offset: offset})
			}
			remember(seen, leaf.Text)
		}
		emit(Text{Sink: m.sink(""), Value: document, Offset: offset})
		offset += len(document)
	}
	return offset
}

// messageFields has each leaf of each message, up to a limit, and then the message whole.
func messageFields(c *sandboxscan.Conversation) (fields []Field) {
	const mostLeaves = 200_000
	for _, m := range messages(c) {
		for leaf := range Leaves(m.raw) {
			if len(fields) > mostLeaves {
				break
			}
			fields = append(fields, Field{m.key + " " + leaf.Path, m.sink(leaf.Path), leaf.Text})
		}
		fields = append(fields, Field{m.key, m.sink(""), string(m.raw)})
	}
	return fields
}

// WithExchanges returns a server's trace as if stdout had held only what keep leaves of each exchange.
func WithExchanges(trace sandboxscan.Trace, keep func(sandboxscan.Exchange) sandboxscan.Exchange) sandboxscan.Trace {
	if trace.Conversation == nil {
		return trace
	}
	c := *trace.Conversation
	c.Exchanges, trace.Stdout = nil, nil
	for _, e := range trace.Conversation.Exchanges {
		e = keep(e)
		if e.Reply != nil || len(e.Asides) > 0 {
			c.Exchanges = append(c.Exchanges, e)
		}
		for _, raw := range append(slices.Clip(e.Asides), e.Reply) {
			if raw != nil {
				trace.Stdout = append(append(trace.Stdout, raw...), '\n')
			}
		}
	}
	trace.Conversation, trace.Stdout = &c, append(trace.Stdout, c.Stray...)
	return trace
}
