package detect

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A Send says that a secret is meant for a host.
type Send struct {
	// Secret is a variable's name, a file's path, or a finding's source.
	Secret string
	// Host is a name or an address. "*.example.test" is any name under that one.
	Host string
}

func (s Send) covers(source, host string) bool {
	allowed := strings.ToLower(strings.TrimSuffix(s.Host, "."))
	domain, isWildcard := strings.CutPrefix(allowed, "*.")
	return (s.Secret == nameIn(source) || s.Secret == source) && (host == allowed || isWildcard && strings.HasSuffix(host, "."+domain))
}

// byHost returns a trace without its sends, and then one for each host. A
// secret that is meant for one of them is still a leak in any other.
func byHost(trace sandboxscan.Trace) (parts []sandboxscan.Trace) {
	for _, host := range append([]string{""}, outputs.Hosts(trace)...) {
		part := sandboxscan.Trace{}
		if host == "" {
			part = trace
		}
		part.Events = slices.DeleteFunc(slices.Clone(trace.Events), func(e sandboxscan.Event) bool { return e.Host != host })
		parts = append(parts, part)
	}
	return parts
}

func firstSent(trace sandboxscan.Trace, host string) string {
	e := trace.Events[slices.IndexFunc(trace.Events, func(e sandboxscan.Event) bool { return e.Host == host })]
	if e.Args["port"] == "" {
		return "it looked the name up"
	}
	line, _, _ := strings.Cut(e.Data, "\r\n")
	return strings.TrimSpace("port " + e.Args["port"] + ", " + e.Result + ": " + quote.Around(line, 0))
}
