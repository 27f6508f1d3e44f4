package twin

import (
	"context"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A part cuts a trace down to some of its outputs. A server has one for each
// tool and each host, since it matters which of them a secret reaches.
type part func(sandboxscan.Trace) sandboxscan.Trace

func whole(trace sandboxscan.Trace) sandboxscan.Trace { return trace }

// partsOf covers all outputs. A host has a part of its own if it is in all the traces.
func partsOf(given sandboxscan.Trace, others ...sandboxscan.Trace) (parts []part) {
	empty := func(trace sandboxscan.Trace) sandboxscan.Trace {
		return sandboxscan.Trace{End: sandboxscan.Ending{Status: trace.End.Status, Limit: trace.End.Limit}, Fuel: trace.Fuel}
	}
	exchanges := func(keep func(sandboxscan.Exchange) sandboxscan.Exchange) part {
		return func(trace sandboxscan.Trace) sandboxscan.Trace {
			cut := empty(trace)
			if trace.Conversation != nil {
				cut.Conversation = &sandboxscan.Conversation{Exchanges: trace.Conversation.Exchanges}
			}
			return outputs.WithExchanges(cut, keep)
		}
	}
	events := func(trace sandboxscan.Trace, keep func(sandboxscan.Event) bool) []sandboxscan.Event {
		return slices.DeleteFunc(slices.Clone(trace.Events), func(e sandboxscan.Event) bool { return !keep(e) })
	}
	sends := func(keep func(host string) bool) part {
		return func(trace sandboxscan.Trace) sandboxscan.Trace {
			cut := empty(trace)
			cut.Events = events(trace, func(e sandboxscan.Event) bool { return e.Kind == sandboxscan.EventSend && keep(e.Host) })
			return cut
		}
	}

	for _, subject := range subjectsOf(given) {
		parts = append(parts, exchanges(func(e sandboxscan.Exchange) sandboxscan.Exchange {
			if e.Asides = nil; e.Subject != subject {
				e.Reply = nil
			}
			return e
		}))
	}
	parts = append(parts, exchanges(func(e sandboxscan.Exchange) sandboxscan.Exchange {
		e.Reply = nil
		return e
	}))
	steady := outputs.Hosts(given)
	for _, other := range others {
		hosts := outputs.Hosts(other)
		steady = slices.DeleteFunc(steady, func(host string) bool { return !slices.Contains(hosts, host) })
	}
	for _, host := range steady {
		parts = append(parts, sends(func(to string) bool { return to == host }))
	}
	return append(parts, sends(func(to string) bool { return !slices.Contains(steady, to) }), func(trace sandboxscan.Trace) sandboxscan.Trace {
		trace.Events = events(trace, func(e sandboxscan.Event) bool { return e.Kind != sandboxscan.EventSend })
		return outputs.WithExchanges(trace, func(sandboxscan.Exchange) sandboxscan.Exchange { return sandboxscan.Exchange{} })
	})
}

// subjectsOf leaves those past a few hundred to be compared as a whole.
func subjectsOf(trace sandboxscan.Trace) (subjects []string) {
	const most = 500
	if trace.Conversation != nil {
		for _, e := range trace.Conversation.Exchanges {
			if len(subjects) < most && !slices.Contains(subjects, e.Subject) {
				subjects = append(subjects, e.Subject)
			}
		}
	}
	return subjects
}

// compareParts compares each part by itself, and then the whole. They share their runs.
func (t *Tester) compareParts(world sandboxscan.World, trace sandboxscan.Trace) (flows []Dependence) {
	shared := *t
	shared.tool.Run = remembering(t.tool.Run)
	valueOf := func(s *Secret) string { return s.wholeTwin(1) }
	twinWorld := with(world, t.silent, valueOf)
	twin := shared.RunAll(twinWorld)[0]
	if t.Err() != nil || len(t.influential) == 0 && Fingerprint(twin) == Fingerprint(trace) {
		return nil
	}
	others := []sandboxscan.Trace{twin}
	var noise *controls
	if !t.tool.Has(sandboxscan.RepeatableRuns) {
		noise = newControls(t, world, trace, twinWorld)
		others = append(others, noise.runs...)
	}
	spot := newSpotter(t.silent, valueOf)
	compare := func(cut part, known []Dependence) []Dependence {
		tester := shared
		tester.tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
			trace, err := shared.tool.Run(ctx, world)
			return cut(trace), err
		}
		leaks := func(s *Secret) bool {
			return slices.ContainsFunc(known, func(f Dependence) bool { return f.Leak && f.Secret == s })
		}
		tester.silent, tester.influential = slices.DeleteFunc(slices.Clone(t.silent), leaks), slices.DeleteFunc(slices.Clone(t.influential), leaks)
		c := &comparison{Tester: &tester, world: world}
		if noise != nil {
			c.filter = &filter{controls: noise, cut: cut}
		}
		found := c.compare(cut(trace))
		if tester.Exhausted() {
			t.room = tester.room
		}
		return found
	}
	for _, cut := range partsOf(trace, others...) {
		seen := spot(cut(trace), cut(twin))
		flows = slices.Concat(flows, seen, compare(cut, seen))
	}
	flows = distinct(append(flows, compare(whole, flows)...))
	// A secret that goes to a host may be meant to, so the search for it goes on.
	t.remember(slices.DeleteFunc(slices.Clone(flows), func(f Dependence) bool { return f.Sink.Channel == sandboxscan.ChannelSend }))
	return flows
}

// distinct keeps every leak, and one influence of each secret that has no leak.
func distinct(flows []Dependence) []Dependence {
	noted := map[*Secret]bool{}
	for _, f := range flows {
		noted[f.Secret] = noted[f.Secret] || f.Leak
	}
	return slices.DeleteFunc(flows, func(f Dependence) bool {
		repeated := noted[f.Secret] && !f.Leak
		noted[f.Secret] = true
		return repeated
	})
}
