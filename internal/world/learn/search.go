package learn

import (
	"net/http"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// maxTrials is how many changes are tried on a call that fails and teaches nothing.
const maxTrials = 7

// A try sums up one call.
type try struct {
	worked bool
	// taught says that its facts changed a reply.
	taught   bool
	routes   []*route
	requests int
	// trail has the shapes that it read, in order.
	trail []*shape
	// endless is a route that it did not stop asking for.
	endless *route
}

// A trial makes one change to the replies, and returns a function that takes it back.
type trial func() (undo func())

func set[T any](field *T, value T) trial {
	return func() func() {
		old := *field
		*field = value
		return func() { *field = old }
	}
}

// A search looks for the replies that make one subject work.
type search struct {
	tries int
	// stuck is the try that the trials are to get past, and undo takes back the one under way.
	stuck  try
	trials []trial
	undo   func()
}

// next takes in a try, and reports whether to make another.
func (s *search) next(t try) (again bool) {
	s.tries++
	further := t.worked || t.taught || t.requests > s.stuck.requests && t.endless == nil
	if s.undo != nil && !further {
		s.undo()
		s.stuck.refresh()
	} else {
		s.stuck, s.trials = t, t.trials()
	}
	s.undo = nil
	switch {
	case s.tries >= maxTries:
		return false
	case t.taught:
		return true
	case t.worked || len(s.trials) == 0:
		return false
	}
	s.undo, s.trials = s.trials[0](), s.trials[1:]
	s.stuck.refresh()
	return true
}

func (t try) refresh() {
	for _, r := range t.routes {
		r.refresh()
	}
}

// trials returns the changes that may get past a failure, the most promising first.
func (t try) trials() []trial {
	if t.worked || t.requests == 0 {
		return nil
	}
	// What was read last is the likeliest cause, unless that was only to word an error.
	var suspects []*shape
	for _, s := range slices.Backward(t.trail) {
		if !slices.Contains(suspects, s) && len(suspects) < 4 {
			suspects = append(suspects, s)
		}
	}
	var first, second, later []trial
	for _, s := range suspects {
		for i, choice := range s.choices()[1:] {
			switch {
			case i == 0 || s.isVerdict() && isLiteral(choice) && i < len(s.scores):
				first = append(first, set(&s.pinned, choice))
			case i < 3:
				later = append(later, set(&s.pinned, choice))
			}
		}
	}
	for _, r := range t.routes {
		second = append(second, r.trials(len(t.trail))...)
	}
	if t.endless != nil {
		first = slices.Concat(t.endless.finishings(), []trial{set(&t.endless.lists, empty)}, first)
	}
	all := slices.Concat(first, second, later)
	return all[:min(len(all), maxTrials)]
}

// finishings say in the usual words that a job which is being polled has ended.
func (r *route) finishings() (trials []trial) {
	for _, name := range []string{"status", "state"} {
		for _, word := range []string{`"completed"`, `"succeeded"`, `"done"`} {
			if member := r.root.members[name]; member != nil && member.enum == nil {
				trials = append(trials, set(&member.pinned, word))
			}
		}
	}
	return trials
}

func (r *route) trials(reads int) (trials []trial) {
	if r.lists == varied && slices.Contains(r.noted.Body, '[') {
		trials = append(trials, set(&r.lists, alike))
	}
	if r.document.Body != "" {
		trials = append(trials, set(&r.document, rules.Document{}))
	}
	if r.parsed && reads > 4 {
		return trials
	}
	if r.Method != http.MethodGet {
		trials = append(trials, set(&r.Status, http.StatusCreated), set(&r.Status, http.StatusNoContent), set(&r.Status, http.StatusAccepted))
	}
	if !r.parsed {
		for _, d := range rules.Documents()[1:5] {
			trials = append(trials, set(&r.document, d))
		}
	}
	return trials
}
