// Package learn works out the replies that a server's code wants from its hosts.
//
// A reply begins as a guess. The probe reports what the code did with it, and the call is made
// again with a better one, until the code asks for nothing that the plain bytes do not have.
package learn

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

const (
	maxTries  = 12
	maxRoutes = 2000
	// maxFacts is for one try, and maxFactSize for one line.
	maxFacts    = 20000
	maxFactSize = 256 << 10
	maxHeard    = 32 << 20
	// A route that one try asks for more than maxRepeats times is being paged or polled without end.
	maxRepeats = 24
)

// A Learner learns the replies for one server, whose calls are made one at a time.
// It is safe for concurrent use.
type Learner struct {
	mu     sync.Mutex
	routes map[string]*route
	// envelopes has, for each host, the members by which its replies say that all is well.
	envelopes map[string]map[string]string
	searches  map[string]*search
	// facts are those of the try under way. They wait for its end, so that their timing changes no reply.
	facts []fact
	heard int
	// room is how many more shapes may be made.
	room int
}

// New returns a Learner that knows nothing.
func New() *Learner {
	return &Learner{routes: map[string]*route{}, envelopes: map[string]map[string]string{}, searches: map[string]*search{}, room: 200000}
}

// Answer returns the best reply so far, with a note to the probe in its white space.
func (l *Learner) Answer(request replies.Request) sandboxscan.Reply {
	l.mu.Lock()
	defer l.mu.Unlock()
	id := idOf(replies.Route(request))
	if l.routes[id] == nil {
		if len(l.routes) >= maxRoutes {
			return replies.Empty()
		}
		l.routes[id] = newRoute(request, l.envelopes[request.Host])
	}
	r := l.routes[id]
	r.asked++
	if r.asked > maxRepeats {
		return sandboxscan.Reply{Status: http.StatusNotFound}
	}
	return r.noted
}

// Hear takes a line of the probe's, of kind "read" or "wants".
func (l *Learner) Hear(kind string, line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heard += len(line)
	if len(line) > maxFactSize || len(l.facts) >= maxFacts || l.heard > maxHeard {
		return
	}
	var f fact
	err := json.Unmarshal(line, &f)
	if err == nil && l.routes[f.Route] != nil && (kind == "read" || kind == "wants") {
		l.facts = append(l.facts, f)
	}
}

// Judge ends a try of a subject, given the call's text or error. It reports whether
// the replies have changed so that another try may get further.
func (l *Learner) Judge(subject string, worked bool, result string) (again bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := l.endTry(worked, result)
	if l.searches[subject] == nil {
		l.searches[subject] = &search{}
	}
	s := l.searches[subject]
	again = s.next(t)
	for _, r := range t.routes {
		r.worked = t.worked
		r.refresh()
		if t.worked && !t.taught {
			l.keepEnvelope(r)
		}
	}
	if !again {
		s.tries = 0
	}
	return again
}

// endTry applies the facts that were heard, and sums the try up.
func (l *Learner) endTry(worked bool, result string) try {
	t := try{worked: worked}
	involved := map[string]bool{}
	var copied *shape
	for _, f := range l.facts {
		r := l.routes[f.Route]
		involved[f.Route], r.parsed = true, true
		s := l.apply(r, f)
		if s != nil && f.Use == "get" {
			t.trail = append(t.trail, s)
		}
		if f.Use == "keys" {
			copied = s
		}
	}
	l.facts, l.heard = nil, 0
	if !worked && copied != nil {
		l.applyError(copied, result)
	}
	if !worked && strings.Contains(result, "expected str instance") {
		markJoined(t.trail)
	}
	for _, id := range slices.Sorted(maps.Keys(l.routes)) {
		r := l.routes[id]
		if r.asked == 0 && !involved[id] {
			continue
		}
		if r.asked > maxRepeats {
			t.worked, t.endless = false, r
		}
		t.requests += min(r.asked, 1)
		r.asked = 0
		t.routes = append(t.routes, r)
		changed := r.refresh()
		t.taught = t.taught || changed
	}
	return t
}

func (l *Learner) keepEnvelope(r *route) {
	for name, member := range r.root.members {
		value := member.choices()[0]
		if !member.isVerdict() || !isLiteral(value) {
			continue
		}
		if l.envelopes[r.Host] == nil {
			l.envelopes[r.Host] = map[string]string{}
		}
		if len(l.envelopes[r.Host]) < 8 {
			l.envelopes[r.Host][name] = value
		}
	}
}

// Replies returns what was learned, as plain bytes that need no probe: first for
// each subject, and then for the same routes under any other subject.
func (l *Learner) Replies() []sandboxscan.Reply {
	l.mu.Lock()
	defer l.mu.Unlock()
	var own []sandboxscan.Reply
	var general []*route
	places := map[string]int{}
	for _, r := range l.sorted() {
		if r.Subject != "" {
			reply := r.reply(0)
			reply.Declined = r.declined()
			own = append(own, reply)
		}
		id := idOf(sandboxscan.Reply{Method: r.Method, Host: r.Host, Path: r.Path})
		i, seen := places[id]
		if !seen {
			places[id], general = len(general), append(general, r)
		} else if r.worked && !general[i].worked && general[i].Subject != "" {
			general[i] = r
		}
	}
	for _, r := range general {
		reply := r.reply(0)
		reply.Subject = ""
		own = append(own, reply)
	}
	return own
}

// Variants returns up to three more sets of replies for a subject. They are meant to succeed
// too, by other branches of the code. Each is to be put before those of [Learner.Replies].
func (l *Learner) Variants(subject string) (sets [][]sandboxscan.Reply) {
	l.mu.Lock()
	defer l.mu.Unlock()
	routes := slices.DeleteFunc(l.sorted(), func(r *route) bool { return r.Subject != subject })
	seen := map[string]bool{}
	for variant := range variants {
		var set []sandboxscan.Reply
		bodies := ""
		for _, r := range routes {
			reply := r.reply(variant)
			set, bodies = append(set, reply), bodies+string(reply.Body)
		}
		if variant > 0 && !seen[bodies] {
			sets = append(sets, set)
		}
		seen[bodies] = true
	}
	return sets
}

// sorted returns the routes, each before those that would also fit its requests.
func (l *Learner) sorted() []*route {
	return slices.SortedFunc(maps.Values(l.routes), func(a, b *route) int {
		return cmp.Or(cmp.Compare(strings.Count(a.Path, "*"), strings.Count(b.Path, "*")), cmp.Compare(a.Subject, b.Subject),
			cmp.Compare(a.Host, b.Host), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
}
