package outputs

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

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
