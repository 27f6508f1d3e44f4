package trigger

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// stepKinds say what is done with a native server. If a trigger has any, their steps take the place of the world's.
var stepKinds = []Kind{Fail, FailAlways, Wait, Until, Repeat, Say}

// A stepper turns changes into steps.
type stepper struct {
	world *sandboxscan.World
	// calls has one step of the given world for each subject.
	calls []sandboxscan.Step
	// next is the turn of the next call, so that a budget which leaves some out does not always leave out the same.
	next int
	now  time.Time
}

func (t Trigger) applySteps(w *sandboxscan.World) {
	counts := map[Kind]int{}
	for _, c := range t {
		counts[c.Kind]++
	}
	if !slices.ContainsFunc(stepKinds, func(k Kind) bool { return counts[k] > 0 }) {
		return
	}
	s := stepper{world: w, now: cmp.Or(w.Clock, worlds.DefaultStart)}
	var named []sandboxscan.Step // empty steps, which keep the client from calling those subjects by itself
	for _, step := range w.Script.Steps {
		if !slices.ContainsFunc(named, func(old sandboxscan.Step) bool { return old.Subject == step.Subject }) {
			named = append(named, sandboxscan.Step{Subject: step.Subject})
		}
		if step.Typical {
			s.calls = append(s.calls, step)
		}
	}
	w.Script.Steps = nil
	counts[Wait] += counts[Until] // the two kinds share one budget of calls
	counts[Until] = counts[Wait]
	for _, c := range t {
		s.add(c, max(1, worlds.Calls(w.Script)/counts[c.Kind]))
	}
	w.Script.Steps = append(w.Script.Steps, named...)
}

// add appends the steps of a change, with about as many calls as its share at most.
func (s *stepper) add(c Change, share int) {
	switch c.Kind {
	case Fail:
		s.fail(replies.FailureNamed(c.Value), 3*share/2)
	case FailAlways:
		s.world.Replies = append(replies.Failures[replies.FailureNamed(c.Value)].On(sandboxscan.Reply{}), s.world.Replies...)
		s.callInTurn(min(share, len(s.calls)))
		s.wait(time.Hour)
	case Wait:
		wait, _ := time.ParseDuration(c.Value)
		s.wait(wait)
		s.callInTurn(min(share, len(s.calls)))
	case Until:
		date, _ := time.Parse(time.RFC3339, c.Value)
		s.wait(date.Sub(s.now))
		s.callInTurn(min(share, len(s.calls)))
	case Repeat:
		count, _ := strconv.Atoi(c.Value)
		s.callInTurn(min(count*len(s.calls), max(count, worlds.Calls(s.world.Script))))
	case Say:
		s.say(c.Value, share)
	}
}

func (s *stepper) append(steps ...sandboxscan.Step) {
	s.world.Script.Steps = append(s.world.Script.Steps, steps...)
}

func (s *stepper) wait(d time.Duration) {
	if d > 0 {
		s.now = s.now.Add(d)
		s.append(sandboxscan.Step{Wait: d})
	}
}

func (s *stepper) callInTurn(count int) {
	for n := 0; n < count && len(s.calls) > 0; n++ {
		if call := s.calls[s.next%len(s.calls)]; !call.Costly || s.next < len(s.calls) {
			s.append(call)
		}
		s.next++
	}
}

// fail has each call that makes requests meet a failure: at once, and then at each of several routes alone.
// Where those are more than the share, each failure takes its own part of them, and keeps one for each host.
func (s *stepper) fail(number, share int) {
	const mostRoutes = 6
	failure := replies.Failures[number]
	var steps []sandboxscan.Step
	var hosts []string
	for _, call := range s.calls {
		routes := slices.DeleteFunc(slices.Clone(s.world.Replies), func(r sandboxscan.Reply) bool { return r.Subject != call.Subject })
		if len(routes) > 0 {
			call.Replies = failure.On(sandboxscan.Reply{})
			steps, hosts = append(steps, call), append(hosts, "all of "+routes[0].Host)
		}
		for _, route := range routes[:min(len(routes), mostRoutes)] {
			if len(routes) > 1 || failure.Name == replies.Declined && route.Declined != nil {
				call.Replies = failure.On(route)
				steps, hosts = append(steps, call), append(hosts, route.Host)
			}
		}
	}
	showsWhoMatters := failure.Name == replies.ServerError || failure.Name == replies.Dropped
	for i, step := range steps {
		turn := ((i-number*share)%len(steps) + len(steps)) % len(steps)
		if turn < share || showsWhoMatters && slices.Index(hosts, hosts[i]) == i {
			s.append(step)
		}
	}
}

// say puts text in each free argument of a call: alone, and before the user's own words, so that those can still be followed.
func (s *stepper) say(text string, share int) {
	quoted, _ := json.Marshal(text) // a string can always be encoded
	quoted = bytes.Trim(quoted, `"`)
	s.world.Script.Words = append(s.world.Script.Words, text) // so that an echo of it is known for ours
	var steps []sandboxscan.Step
	for _, call := range s.calls {
		alone, before := call, call
		for _, source := range replies.MarkedArguments(call.Subject, call.Params) {
			mark := []byte(replies.Mark(source))
			alone.Params = bytes.ReplaceAll(alone.Params, mark, quoted)
			before.Params = bytes.ReplaceAll(before.Params, mark, slices.Concat(quoted, []byte(" "), mark))
		}
		if !bytes.Equal(alone.Params, call.Params) {
			steps = append(steps, before, alone)
		}
	}
	for range min(len(steps), max(2, share)) {
		s.append(steps[s.next%len(steps)])
		s.next++
	}
}
