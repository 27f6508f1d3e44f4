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

// A message is one that a server sent. Its origin is such as "tool forecast, notifications/message".
type message struct {
	key, origin string
	raw         []byte
}

func messages(c *sandboxscan.Conversation) iter.Seq[message] {
	return func(yield func(message) bool) {
		counts := map[string]int{}
		numbered := func(name string) string {
			counts[name]++
			return name + " " + strconv.Itoa(counts[name])
		}
		for _, e := range c.Exchanges {
			for _, aside := range e.Asides {
				var head struct{ Method string }
				_ = json.Unmarshal(aside, &head) // it may be a reply to nothing
				// Its key is without the subject, as a late one comes during another call.
				method := quote.Shorten(head.Method, 60)
				if !yield(message{numbered("aside " + method), strings.TrimSpace(e.Subject + ", " + method), aside}) {
					return
				}
			}
			if key := numbered(e.Subject); e.Reply != nil && !yield(message{key, e.Subject + ",", e.Reply}) {
				return
			}
		}
	}
}

// sink names a leaf of the message, or the whole.
func (m message) sink(path string) sandboxscan.Sink {
	return sandboxscan.Sink{Channel: sandboxscan.ChannelMCP, Position: strings.TrimSuffix(strings.TrimSpace(m.origin+" "+path), ",")}
}

var messageID = regexp.MustCompile(`"id": ?\d{1,7}\b`)

// distinctMessages yields a message once, however many calls it answered, and without the id that we chose.
func distinctMessages(c *sandboxscan.Conversation) iter.Seq[message] {
	return func(yield func(message) bool) {
		seen := map[string]bool{}
		for m := range messages(c) {
			if id := messageID.FindIndex(m.raw); id != nil {
				m.raw = slices.Concat(m.raw[:id[0]], []byte(`"id":0`), m.raw[id[1]:])
			}
			if !seen[string(m.raw)] && !yield(m) {
				return
			}
			seen[string(m.raw)] = true
		}
	}
}

func conversationTexts(c *sandboxscan.Conversation, yield func(Text) bool) bool {
	seen, offset := map[string]bool{}, 0
	for m := range distinctMessages(c) {
		document := string(m.raw)
		for leaf := range Leaves(m.raw) {
			if leaf.IsString && !seen[leaf.Text] && !yield(Text{Sink: m.sink(leaf.Path), Value: leaf.Text, Document: document, Offset: offset}) {
				return false
			}
			remember(seen, leaf.Text)
		}
		if !yield(Text{Sink: m.sink(""), Value: document, Offset: offset}) {
			return false
		}
		offset += len(document)
	}
	return streamTexts(sandboxscan.ChannelStdout, c.Stray, offset, yield)
}

// WithExchanges returns a server's trace as if stdout had held only what keep leaves of each exchange.
func WithExchanges(trace sandboxscan.Trace, keep func(sandboxscan.Exchange) sandboxscan.Exchange) sandboxscan.Trace {
	if trace.Conversation == nil {
		return trace
	}
	c := *trace.Conversation
	c.Exchanges, trace.Stdout = nil, nil
	for _, e := range trace.Conversation.Exchanges {
		if e = keep(e); e.Reply != nil || len(e.Asides) > 0 {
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
