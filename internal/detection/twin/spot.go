package twin

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
)

// newSpotter returns what finds the secrets that show in a run while their
// twins show in its twin. That is proof enough, with no run for each.
func newSpotter(secrets []*Secret, twinValue func(*Secret) string) func(given, twin sandboxscan.Trace) []Dependence {
	twins := make([]shape.Shape, len(secrets))
	for i, s := range secrets {
		twins[i] = s.With(twinValue(s))
	}
	inGiven, inTwin := decode.NewFinder(Shapes(secrets)...), decode.NewFinder(twins...)
	return func(given, twin sandboxscan.Trace) (flows []Dependence) {
		if Fingerprint(given) == Fingerprint(twin) {
			return nil
		}
		matches := inTwin.Find(twin)
		if len(matches) == 0 {
			return nil
		}
		originals := inGiven.Find(given)
		for _, m := range matches {
			s, quote := secrets[m.Secret], ""
			if i := slices.IndexFunc(originals, func(o decode.Match) bool { return o.Secret == m.Secret }); i >= 0 {
				quote, m.Sink = originals[i].Quote, originals[i].Sink
			} else if quote = plainly(s.Value, m.Sink, given); quote == "" {
				continue
			}
			flows = append(flows, Dependence{
				Secret: s, Leak: true, Recognised: true, Bytes: m.Bytes, Layers: m.Layers,
				Difference: outputs.Difference{Sink: m.Sink, First: quote, Second: m.Quote},
			})
		}
		return flows
	}
}

// plainly quotes a value where it stands unchanged, which decode passes over if it looks like a word.
func plainly(value string, sink sandboxscan.Sink, trace sandboxscan.Trace) string {
	for _, f := range outputs.Fields(trace) {
		if at := strings.Index(f.Value, value); at >= 0 && f.Sink == sink {
			return quote.Around(f.Value, at)
		}
	}
	return ""
}
