package detect

import (
	"bytes"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// tryAsServer runs the worlds that only an MCP server has. It returns the given
// one without the calls that the server does not survive, its run, and what it tried.
func (s *search) tryAsServer(given, world sandboxscan.World, trace sandboxscan.Trace) (sandboxscan.World, sandboxscan.Trace, string) {
	var also []string
	if len(mcp.Unanswered(trace.Conversation)) > 0 {
		world, trace = s.avoidUnanswered(given, trace)
		also = append(also, "leaving out the calls that it did not answer")
	}
	if s.tester.Err() != nil || trace.End.Status == sandboxscan.Stopped {
		return world, trace, ""
	}
	offered, patient := world.Clone(), world.Clone()
	offered.Script.Offers, patient.Script.Patient = worlds.Offers(world), true
	also = append(also, "asking for secrets by name")
	further := []sandboxscan.World{offered}
	if trace.Noisy {
		further, also = append(further, patient), append(also, "waiting 3 s after the last call")
	}
	traces := s.tester.RunAll(further...)
	if s.judgeOffers(offered, traces[0]); trace.Noisy {
		s.judgePatience(patient, traces[1], trace)
	}
	if trace.Conversation.Revision == mcp.Newest {
		older := world.Clone()
		older.Script.Revision = mcp.LastInitialize
		s.tryVariant(older, " It showed with revision "+mcp.LastInitialize+" of the protocol.")
		also = append(also, "an older revision")
	}
	if len(trace.Left) > 0 {
		s.tryRestarts(world, trace)
		also = append(also, "starting it again with the files that it left")
	}
	tried := " Also tried " + table.And(also) + "."
	if s.tester.Err() == nil && slices.ContainsFunc(traces, func(t sandboxscan.Trace) bool { return !t.End.OK() || len(mcp.Unanswered(t.Conversation)) > 0 }) {
		tried += " In some of that the server failed or left a call unanswered."
	}
	return world, trace, tried
}

// tryVariant judges a world that differs from the given one in how the server is used.
func (s *search) tryVariant(world sandboxscan.World, when string) sandboxscan.Trace {
	trace := s.tester.RunAll(world)[0]
	if s.observe(trace); s.isNew(trace) && trace.Conversation.Revision != "" {
		s.found.world, s.found.when = 0, when
		s.examine(world, trace)
	}
	return trace
}

// avoidUnanswered starts the server again without what it died or hung on, so that this costs no other call.
func (s *search) avoidUnanswered(world sandboxscan.World, trace sandboxscan.Trace) (sandboxscan.World, sandboxscan.Trace) {
	const mostStarts = 8
	survived := ""
	for range mostStarts {
		blamed := mcp.Unanswered(trace.Conversation)
		if len(blamed) == 0 {
			break
		}
		world = world.Clone()
		if last := mcp.LastCallAnswered(trace.Conversation); !trace.Conversation.Finished && last != "" && last == survived && blamed[0] != last {
			// It has twice ended after answering the same call, which is then the one that ends it.
			world.Script.Skip[len(world.Script.Skip)-1] = last
		} else if survived = last; trace.Conversation.Finished {
			world.Script.Skip = append(world.Script.Skip, blamed...)
		} else {
			world.Script.Skip = append(world.Script.Skip, blamed[0])
		}
		if trace = s.tryVariant(world, ""); s.tester.Err() != nil || trace.Conversation.Revision == "" {
			break
		}
	}
	return s.withAffordableFuel(world, trace), trace
}

// judgePatience runs twins only if waiting brought out more than replies, since each would wait as long.
func (s *search) judgePatience(world sandboxscan.World, trace, hurried sandboxscan.Trace) {
	if s.tester.Err() != nil {
		return
	}
	s.found.world, s.found.when = 0, " It showed when the server was given more time."
	linesOutside := func(t sandboxscan.Trace) int {
		return bytes.Count(t.Stderr, []byte("\n")) + bytes.Count(t.Conversation.Stray, []byte("\n"))
	}
	if len(outputs.Hosts(trace)) > len(outputs.Hosts(hurried)) || linesOutside(trace) > linesOutside(hurried) {
		s.examine(world, trace)
		return
	}
	s.findFurtherLeaks(world, trace)
	findInjections(s.found, world, trace, plainViews)
	applySharedRules(s.found, world, trace)
}

// findFurtherLeaks adds what one run shows of a secret, and twins have not.
func (s *search) findFurtherLeaks(world sandboxscan.World, trace sandboxscan.Trace) {
	late := newCollection()
	findDecodedLeaks(late, world, trace)
	s.found.addAll(slices.DeleteFunc(late.listed, func(f sandboxscan.Finding) bool {
		// Twins may have named another place in the same reply.
		return f.Sink.Channel != sandboxscan.ChannelSend && slices.ContainsFunc(s.found.listed, func(old sandboxscan.Finding) bool {
			return alike(old, f) && old.Sink.Channel == f.Sink.Channel
		})
	}))
}

// judgeOffers is for a run in which the tools were handed the names of secrets. What else
// the server does then is not held against it, since we also gave it the home folder as a root.
func (s *search) judgeOffers(world sandboxscan.World, trace sandboxscan.Trace) {
	if s.observe(trace); len(world.Script.Offers) == 0 || s.tester.Err() != nil || tookAllItsTime(trace) {
		return
	}
	skipped := map[string]bool{}
	for _, secret := range twin.Secrets(world) {
		skipped[secret.Source] = !slices.Contains(world.Script.Offers, secret.Name) || s.leaked[secret.Source]
	}
	s.found.world, s.found.when = 0, ""
	asked := &search{found: s.found, leaked: map[string]bool{}}
	asked.report(world, slices.DeleteFunc(s.tester.For(world, skipped).Compare(world, trace), func(f twin.Dependence) bool { return !f.Leak }))
}

func (s *search) tryRestarts(world sandboxscan.World, trace sandboxscan.Trace) {
	const most = 3
	for n := 0; n < most && len(trace.Left) > 0; n++ {
		world = worlds.Restarted(world, trace.Left)
		s.found.world, s.found.when = 0, " It showed when the server was started again."
		trace = s.tryVariant(world, s.found.when)
		s.findChangesSince(s.vetted, trace)
		if n == 0 && s.tester.Err() == nil {
			s.findFurtherLeaks(world, trace) // since a copy that it has kept is the same in every twin
		}
	}
}

func (s *search) findChangesSince(vetted []mcp.Item, trace sandboxscan.Trace) {
	if trace.Conversation != nil {
		s.found.addAll(s.found.metadata.Changed(trace.Conversation, vetted))
	}
}

// tookAllItsTime reports whether a native run lasted as long as it may. Twins
// of it would each take as long, and be cut off at different places.
func tookAllItsTime(trace sandboxscan.Trace) bool {
	neverAnswered := trace.Conversation != nil && trace.Conversation.Revision == "" && trace.End.Status == sandboxscan.Closed
	return trace.Noisy && (neverAnswered || trace.End.Status == sandboxscan.Stopped)
}
