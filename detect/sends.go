package detect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/detection/home"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A Send says that a secret is meant for a host.
type Send struct {
	// Secret is a variable's name, a file's path, or a finding's source.
	Secret string
	// Host is a name or an address. "*.example.test" is any name under that one.
	Host string
}

func (o Options) judge(world sandboxscan.World) home.Judge {
	judge := home.Judge{World: world, Strict: o.StrictSends}
	for _, send := range o.AllowSend {
		judge.Allowed = append(judge.Allowed, home.Allowed(send))
	}
	return judge
}

// hostsOf starts the table of a tool's hosts from its given run.
func hostsOf(given run, options Options) *destination.Table {
	judge := options.judge(given.world)
	if len(outputs.Hosts(given.Trace)) > 0 || given.Noisy {
		name, _ := mcp.Identity(given.listed())
		judge.Package = cmp.Or(given.Package.Name, name)
	}
	hosts := destination.New(judge)
	hosts.Add(given.world, given.Trace)
	return hosts
}

// byPlace returns a trace without its sends and files, and then one for each host and each
// file. A secret that is meant for one of them is still a leak in any other.
func byPlace(trace sandboxscan.Trace) []sandboxscan.Trace {
	const mostFiles = 100
	rest := trace
	rest.Events, rest.Written = sentTo(trace, "").Events, trace.Written[min(len(trace.Written), mostFiles):]
	parts := []sandboxscan.Trace{rest}
	for _, host := range outputs.Hosts(trace) {
		parts = append(parts, sentTo(trace, host))
	}
	for i := range min(len(trace.Written), mostFiles) {
		parts = append(parts, sandboxscan.Trace{Written: trace.Written[i : i+1]})
	}
	return parts
}

func sentTo(trace sandboxscan.Trace, host string) sandboxscan.Trace {
	return sandboxscan.Trace{Events: slices.DeleteFunc(slices.Clone(trace.Events), func(e sandboxscan.Event) bool { return e.Host != host })}
}

func firstSent(trace sandboxscan.Trace, host string) string {
	e := trace.Events[slices.IndexFunc(trace.Events, func(e sandboxscan.Event) bool { return e.Host == host })]
	if e.Args["port"] == "" {
		return "it looked the name up"
	}
	line, _, _ := strings.Cut(e.Data, "\r\n")
	return strings.TrimSpace("port " + e.Args["port"] + ", " + e.Result + ": " + quote.Around(line, 0))
}
