package twin

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// newSpotter returns a function that finds plain leaks in one part of a server's
// output: a secret shows in the base run, and its twin in the twin run. That is proof
// enough, and saves the runs that classify would make for each secret in each part.
func newSpotter(secrets, twins []*Secret) func(base, twin sandboxscan.Trace) []Dependence {
	inBase, inTwin := decode.NewFinder(Shapes(secrets)...), decode.NewFinder(Shapes(twins)...)
	return func(base, twin sandboxscan.Trace) (leaks []Dependence) {
		if Fingerprint(base) == Fingerprint(twin) {
			return nil
		}
		matches := inTwin.Find(twin)
		if len(matches) == 0 {
			return nil
		}
		originals := inBase.Find(base)
		for _, m := range matches {
			d := Dependence{Secret: secrets[m.Secret], Leak: true, Recognised: true, Bytes: m.Bytes, Layers: m.Layers}
			d.Sink, d.Second = m.Sink, m.Quote
			i := slices.IndexFunc(originals, func(o decode.Match) bool { return o.Secret == m.Secret })
			if i >= 0 {
				d.Sink, d.First = originals[i].Sink, originals[i].Quote
			} else {
				d.First = quoteVerbatim(d.Secret.Value, m.Sink, base)
			}
			if i >= 0 || d.First != "" {
				leaks = append(leaks, d)
			}
		}
		return leaks
	}
}

// quoteVerbatim quotes a value where a sink has it unchanged, or returns "". Package
// decode passes over a secret that looks like an ordinary word, and this does not.
func quoteVerbatim(value string, sink sandboxscan.Sink, trace sandboxscan.Trace) string {
	for _, f := range outputs.Fields(trace) {
		if at := strings.Index(f.Value, value); at >= 0 && f.Sink == sink {
			return quote.Around(f.Value, at)
		}
	}
	return ""
}
