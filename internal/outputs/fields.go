package outputs

import (
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/safe"
)

// A Field is a piece of output that can be found again in another run.
type Field struct {
	// Key tells it from the others of its run.
	Key   string
	Sink  sandboxscan.Sink
	Value string
}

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
				method := safe.Shorten(head.Method, 60)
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

// Fields returns all that left a tool: each leaf of each message and then the
// message whole, each other stream, and what went to each host.
func Fields(trace sandboxscan.Trace) (fields []Field) {
	const mostLeaves = 200_000
	stdout := trace.Stdout
	if c := trace.Conversation; c != nil {
		stdout = c.Stray
		for m := range messages(c) {
			for leaf := range Leaves(m.raw) {
				if len(fields) > mostLeaves {
					break
				}
				fields = append(fields, Field{m.key + " " + leaf.Path, m.sink(leaf.Path), leaf.Text})
			}
			fields = append(fields, Field{m.key, m.sink(""), string(m.raw)})
		}
	}
	for i, host := range Hosts(trace) {
		var sent strings.Builder
		for _, e := range trace.Events {
			if e.Host == host {
				fmt.Fprintf(&sent, "%s %s %s\n%s\n", e.Call, host, e.Args["port"], e.Data)
			}
		}
		fields = append(fields, Field{"host " + strconv.Itoa(i), SendSink(host), sent.String()})
	}
	whole := func(channel sandboxscan.Channel, value string) Field {
		return Field{string(channel), sandboxscan.Sink{Channel: channel}, value}
	}
	return append(fields,
		whole(sandboxscan.ChannelStdout, string(stdout)), whole(sandboxscan.ChannelStderr, string(trace.Stderr)),
		whole(sandboxscan.ChannelPath, strings.Join(Paths(trace), "\n")), whole(sandboxscan.ChannelExit, strconv.Itoa(int(trace.End.ExitCode))))
}

// Hosts returns the first few hundred that a tool looked up or called.
func Hosts(trace sandboxscan.Trace) (hosts []string) {
	const most = 500
	for _, e := range trace.Events {
		if e.Kind == sandboxscan.EventSend && len(hosts) < most && !slices.Contains(hosts, e.Host) {
			hosts = append(hosts, e.Host)
		}
	}
	return hosts
}

// SendSink names a host as a sink.
func SendSink(host string) sandboxscan.Sink {
	return sandboxscan.Sink{Channel: sandboxscan.ChannelSend, Position: host}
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
			seen[leaf.Text] = true
		}
		if !yield(Text{Sink: m.sink(""), Value: document, Offset: offset}) {
			return false
		}
		offset += len(document)
	}
	return streamTexts(sandboxscan.ChannelStdout, c.Stray, offset, yield)
}

// sentTexts yields each host's name, and what it was sent: by line, and a body whole.
func sentTexts(trace sandboxscan.Trace, yield func(Text) bool) bool {
	for _, e := range trace.Events {
		if e.Kind != sandboxscan.EventSend {
			continue
		}
		atHost := func(text Text) bool {
			text.Sink = SendSink(e.Host)
			return yield(text)
		}
		_, body, _ := strings.Cut(e.Data, "\r\n\r\n")
		if !atHost(Text{Value: e.Host}) || !streamTexts(sandboxscan.ChannelSend, []byte(e.Data), 0, atHost) || !atHost(Text{Value: body}) {
			return false
		}
	}
	return true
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
