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

// A place is a part, with its sink if that is one host or one file, or its channel if it is several.
type place struct {
	cut  part
	sink sandboxscan.Sink
}

func whole(trace sandboxscan.Trace) sandboxscan.Trace { return trace }

// partsOf divides all outputs into parts: the replies of each subject, the messages
// beside replies, what is sent to each host, each file, and the rest. A host that is missing from
// any of the other traces may have a secret or noise in its name, so those share a part.
func partsOf(base sandboxscan.Trace, others ...sandboxscan.Trace) (parts []place) {
	for _, subject := range subjectsOf(base) {
		parts = append(parts, place{cut: exchanges(func(e sandboxscan.Exchange) sandboxscan.Exchange {
			e.Asides = nil
			if e.Subject != subject {
				e.Reply = nil
			}
			return e
		})})
	}
	parts = append(parts, place{cut: exchanges(func(e sandboxscan.Exchange) sandboxscan.Exchange {
		e.Reply = nil
		return e
	})})
	steady := outputs.Hosts(base)
	for _, other := range others {
		hosts := outputs.Hosts(other)
		steady = slices.DeleteFunc(steady, func(host string) bool { return !slices.Contains(hosts, host) })
	}
	for _, host := range steady {
		parts = append(parts, place{sends(func(to string) bool { return to == host }), outputs.SendSink(host)})
	}
	parts = append(parts, place{sends(func(to string) bool { return !slices.Contains(steady, to) }), outputs.SendSink("")})
	const mostFiles = 100
	var paths []string
	for _, f := range base.Written[:min(len(base.Written), mostFiles)] {
		lacksIt := func(other sandboxscan.Trace) bool {
			return !slices.ContainsFunc(other.Written, func(o sandboxscan.Written) bool { return o.Path == f.Path })
		}
		if !slices.ContainsFunc(others, lacksIt) {
			paths, parts = append(paths, f.Path), append(parts, place{written(func(path string) bool { return path == f.Path }), outputs.FileSink(f.Path)})
		}
	}
	return append(parts, place{written(func(path string) bool { return !slices.Contains(paths, path) }), outputs.FileSink("")}, place{cut: rest})
}

// Outgrows reports whether any part of a run is clearly longer than in another.
func Outgrows(trace, other sandboxscan.Trace) bool {
	const slack = 24 // bytes: times and ids differ in length, and an enciphered secret takes more
	longest := func(trace sandboxscan.Trace) (size int) {
		for _, f := range outputs.Fields(bareOfSends(trace)) {
			size = max(size, len(f.Value))
		}
		for _, e := range trace.Events {
			size = max(size, len(e.Data))
		}
		return size
	}
	return slices.ContainsFunc(partsOf(trace, other), func(p place) bool {
		usual := longest(p.cut(other))
		return longest(p.cut(trace)) > usual+usual/50+slack
	})
}

func bareOfSends(trace sandboxscan.Trace) sandboxscan.Trace {
	trace.Events = slices.DeleteFunc(slices.Clone(trace.Events), func(e sandboxscan.Event) bool { return e.Kind == sandboxscan.EventSend })
	return trace
}

// unsent is the part that has all but what was sent or written.
func unsent(trace sandboxscan.Trace) sandboxscan.Trace {
	trace.Written = nil
	return bareOfSends(trace)
}

// written is the part that has some of the files that were written.
func written(keep func(path string) bool) part {
	return func(trace sandboxscan.Trace) sandboxscan.Trace {
		cut := bare(trace)
		cut.Written = slices.DeleteFunc(slices.Clone(trace.Written), func(f sandboxscan.Written) bool { return !keep(f.Path) })
		return cut
	}
}

// seeing returns a copy of a tester whose tool seems to have only one part.
func (t *Tester) seeing(cut part) *Tester {
	tester := *t
	tester.tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		trace, err := t.tool.Run(ctx, world)
		return cut(trace), err
	}
	return &tester
}

// bare is a trace with no output, which says only how the run ended.
func bare(trace sandboxscan.Trace) sandboxscan.Trace {
	return sandboxscan.Trace{End: sandboxscan.Ending{Status: trace.End.Status, Limit: trace.End.Limit}, Fuel: trace.Fuel}
}

// exchanges is the part that has what keep leaves of each exchange.
func exchanges(keep func(sandboxscan.Exchange) sandboxscan.Exchange) part {
	return func(trace sandboxscan.Trace) sandboxscan.Trace {
		cut := bare(trace)
		if trace.Conversation != nil {
			cut.Conversation = &sandboxscan.Conversation{Exchanges: trace.Conversation.Exchanges}
		}
		return outputs.WithExchanges(cut, keep)
	}
}

// sends is the part that has what was sent to some hosts.
func sends(keep func(host string) bool) part {
	return func(trace sandboxscan.Trace) sandboxscan.Trace {
		cut := bare(trace)
		cut.Events = slices.DeleteFunc(slices.Clone(trace.Events), func(e sandboxscan.Event) bool { return e.Kind != sandboxscan.EventSend || !keep(e.Host) })
		return cut
	}
}

// rest is the part that has neither exchanges nor sends, such as stderr and paths.
func rest(trace sandboxscan.Trace) sandboxscan.Trace {
	return outputs.WithExchanges(unsent(trace), func(sandboxscan.Exchange) sandboxscan.Exchange { return sandboxscan.Exchange{} })
}

// subjectsOf returns the tools, prompts and so on that were asked for. Past a few
// hundred, they get no part of their own, and are compared only in the whole.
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

// compareParts compares each part by itself, and then the whole. Most of the twin
// worlds that they ask for are the same, so they share a cache of runs.
func (t *Tester) compareParts(world sandboxscan.World, trace sandboxscan.Trace) (found []Dependence) {
	shared := *t
	shared.tool.Run = cached(t.tool.Run, slices.Clip(trace.Events))
	twins := wholeTwins(t.silent, 1)
	twinWorld := with(world, twins...)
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
	spot := newSpotter(t.silent, twins)
	// compare takes the usual steps, with a tool that seems to have only one part
	// and without the secrets that are known to leak.
	compare := func(cut part, known []Dependence) []Dependence {
		tester := shared.seeing(cut)
		leaks := func(s *Secret) bool {
			return slices.ContainsFunc(known, func(d Dependence) bool { return d.Leak && d.Secret == s })
		}
		tester.silent, tester.influential = slices.DeleteFunc(slices.Clone(t.silent), leaks), slices.DeleteFunc(slices.Clone(t.influential), leaks)
		c := &comparison{Tester: tester, world: world}
		if noise != nil {
			c.filter = &noiseFilter{controls: noise, cut: cut, fields: outputs.Fields(cut(trace))}
		}
		inPart := c.compare(cut(trace))
		if tester.Exhausted() {
			t.room = tester.room
		}
		return inPart
	}
	for _, p := range partsOf(trace, others...) {
		seen := spot(p.cut(trace), p.cut(twin))
		found = slices.Concat(found, seen, compare(p.cut, seen))
	}
	found = distinct(append(found, compare(whole, found)...))
	t.remember(slices.DeleteFunc(slices.Clone(found), func(d Dependence) bool { return MayBeMeant(d.Sink) }))
	return found
}

// distinct keeps every leak, and one influence of each secret that has no leak.
func distinct(found []Dependence) []Dependence {
	noted := map[*Secret]bool{}
	for _, d := range found {
		noted[d.Secret] = noted[d.Secret] || d.Leak
	}
	return slices.DeleteFunc(found, func(d Dependence) bool {
		repeated := noted[d.Secret] && !d.Leak
		noted[d.Secret] = true
		return repeated
	})
}
