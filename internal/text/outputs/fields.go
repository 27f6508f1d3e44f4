package outputs

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// A Field is a piece of output that can be found again in another run.
type Field struct {
	// Key tells it from the others of its run.
	Key   string
	Sink  sandboxscan.Sink
	Value string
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
