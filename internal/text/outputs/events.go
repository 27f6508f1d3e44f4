package outputs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// Hosts returns the first few hundred hosts that a tool looked up or called.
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

// sentTexts emits each host's name, and what it was sent: by line, and a body whole.
func sentTexts(trace sandboxscan.Trace, emit func(Text)) {
	for _, e := range trace.Events {
		atHost := func(text Text) {
			text.Sink = SendSink(e.Host)
			emit(text)
		}
		if e.Kind == sandboxscan.EventSend {
			_, body, _ := strings.Cut(e.Data, "\r\n\r\n")
			atHost(Text{Value: e.Host})
			streamTexts(sandboxscan.ChannelSend, []byte(e.Data), 0, atHost)
			atHost(Text{Value: body})
		}
	}
}

// sentFields has a field for each host. Its key is a number, since the name may hold a secret.
func sentFields(trace sandboxscan.Trace) (fields []Field) {
	for i, host := range Hosts(trace) {
		var sent strings.Builder
		for _, e := range trace.Events {
			if e.Host == host {
				fmt.Fprintf(&sent, "%s %s %s\n%s\n", e.Call, host, e.Args["port"], e.Data)
			}
		}
		fields = append(fields, Field{"host " + strconv.Itoa(i), SendSink(host), sent.String()})
	}
	return fields
}

// Paths returns each path that a tool asked for, as it was resolved, and also
// as it was given if resolving dropped a part of it.
func Paths(trace sandboxscan.Trace) (paths []string) {
	for _, e := range trace.Events {
		if e.Path != "" {
			paths = append(paths, e.Path)
		}
		for _, name := range []string{"path", "new_path", "target"} {
			if given := e.Args[name]; given != "." && !strings.HasSuffix(e.Path, given) {
				paths = append(paths, given)
			}
		}
	}
	return slices.Compact(paths)
}

func pathTexts(trace sandboxscan.Trace, emit func(Text)) {
	size := Size(trace)
	for i, path := range Paths(trace) {
		emit(Text{Sink: sandboxscan.Sink{Channel: sandboxscan.ChannelPath, Position: path}, Value: path, Offset: size + 100*i})
	}
}
