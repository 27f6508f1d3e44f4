package detect

import (
	"crypto/sha256"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// searched has the replies and requests of a native server that have been decoded. Its runs repeat most of them.
type searched map[[sha256.Size]byte]bool

var requestID = regexp.MustCompile(`"id": ?\d+`)

// newIn returns a run without what has been searched already, and takes the rest as searched. A nil set leaves out nothing.
func (s searched) newIn(r run) run {
	if s == nil {
		return r
	}
	isOld := func(text string) bool {
		key := sha256.Sum256([]byte(text))
		old := s[key]
		s[key] = true
		return old
	}
	r.Events = slices.DeleteFunc(slices.Clone(r.Events), func(e sandboxscan.Event) bool { return e.Data != "" && isOld(e.Host+" "+e.Data) })
	r.Trace = outputs.WithExchanges(r.Trace, func(e sandboxscan.Exchange) sandboxscan.Exchange {
		if isOld(e.Subject + requestID.ReplaceAllString(string(e.Reply), "")) {
			e.Reply = nil
		}
		return e
	})
	return r
}

// withEventsOf keeps a run's calls, which say what the user's data is.
func withEventsOf(r, other run) run {
	r.Events = other.Events
	return r
}
