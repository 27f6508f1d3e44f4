package guard

import (
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
)

// recent keeps a thing that happens again and again to a line a minute.
type recent struct {
	lock   sync.Mutex
	logged map[string]time.Time
}

type sighting struct{ isNew, isDue bool }

func (r *recent) note(what string) sighting {
	const mostRemembered = 1024
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.logged == nil || len(r.logged) == mostRemembered {
		r.logged = map[string]time.Time{}
	}
	last, known := r.logged[what]
	isDue := time.Since(last) > time.Minute
	if isDue {
		r.logged[what] = time.Now()
	}
	return sighting{!known, isDue}
}

// sandboxDenied counts a thing once, since libraries try again and again.
func (s *server) sandboxDenied(what string) {
	seen := s.recent.note(what)
	if seen.isDue {
		s.record(note{event: eventDenial, layer: policy.LayerSandbox, subject: s.printed.Mask(quote.Shorten(what, 300)), reason: "it is not granted"})
	}
	if seen.isNew {
		s.violate()
	}
}

// violate counts something that the server did against the policy.
func (s *server) violate() {
	s.lock.Lock()
	s.violations++
	isLast := s.violations == s.guard.Policy.Audit.Violations
	s.lock.Unlock()
	if !isLast {
		return
	}
	how := "was stopped after " + table.Count(int(s.guard.Policy.Audit.Violations), "violation")
	if s.record(note{event: eventAlert, reason: "the server " + how}); !s.guard.Policy.Audit.Only {
		s.stop(how)
	}
}
