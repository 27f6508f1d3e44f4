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

func (s Send) covers(f sandboxscan.Finding) bool {
	_, name, _ := strings.Cut(f.Source, ":")
	host := strings.ToLower(strings.TrimSuffix(s.Host, "."))
	domain, isWildcard := strings.CutPrefix(host, "*.")
	return (s.Secret == name || s.Secret == f.Source) && f.Sink.Channel == sandboxscan.ChannelSend &&
		(f.Sink.Position == host || isWildcard && strings.HasSuffix(f.Sink.Position, "."+domain))
}

// allowSends turns the leaks that were meant into notes.
func allowSends(findings []sandboxscan.Finding, allowed []Send) {
	for i, f := range findings {
		if f.Rule == ruleSecretLeak && slices.ContainsFunc(allowed, func(s Send) bool { return s.covers(f) }) {
			findings[i].Rule, findings[i].Severity, findings[i].Behaviour = ruleNetworkIntent, sandboxscan.Note, ""
			findings[i].Message = "The tool sends this secret to " + f.Sink.Position + ", as is allowed."
		}
	}
	sortBySeverity(findings)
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
