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

// isOld takes a text as searched, and reports whether it was already.
func (s searched) isOld(text string) bool {
	key := sha256.Sum256([]byte(text))
	old := s[key]
	s[key] = true
	return old
}

// newRequests returns a run without the requests that have been searched. A nil set leaves out nothing.
func (s searched) newRequests(r run) run {
	if s != nil {
		r.Events = slices.DeleteFunc(slices.Clone(r.Events), func(e sandboxscan.Event) bool { return e.Data != "" && s.isOld(e.Host+" "+e.Data) })
	}
	return r
}

// newReplies does the same for the server's replies.
func (s searched) newReplies(r run) run {
	if s == nil {
		return r
	}
	r.Trace = outputs.WithExchanges(r.Trace, func(e sandboxscan.Exchange) sandboxscan.Exchange {
		if isOld := s.isOld(e.Subject + requestID.ReplaceAllString(string(e.Reply), "")); isOld {
			e.Reply = nil
		}
		return e
	})
	return r
}
