package detect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func twinDetector(options Options) sandboxscan.Detector {
	return sandboxscan.Detector{
		Name:       "twin",
		Doc:        "It changes only the secrets and runs the tool again, so no encoding hides a leak. It cannot see one that waits for an input that it was not given.",
		Approach:   sandboxscan.Dynamic,
		Behaviours: sandboxscan.Behaviours(),
		Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			s := newSearch(ctx, tool, world)
			_, _, tried := s.compare(world, options.otherWorlds)
			return s.result(tried), s.failure()
		},
	}
}

// A search is twin's work on one tool.
type search struct {
	tester *twin.Tester
	found  *collection
	seen   map[[sha256.Size]byte]bool
	leaked map[string]bool
	// observe is shown the run in each world, and none of their twins.
	observe func(sandboxscan.Trace)
	// vetted is what a server listed in the given world.
	vetted []mcp.Item
}

func newSearch(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) *search {
	return &search{
		tester: twin.NewTester(ctx, tool, world), found: newCollection(),
		seen: map[[sha256.Size]byte]bool{}, leaked: map[string]bool{}, observe: func(sandboxscan.Trace) {},
	}
}

// compare runs twins in the given world and in others. It returns the given
// one with the fuel that further runs should have, its run, and what it tried.
func (s *search) compare(given sandboxscan.World, others func() []int) (world sandboxscan.World, trace sandboxscan.Trace, tried string) {
	trace = s.tester.RunAll(given)[0]
	findLimit(s.found, trace)
	if trace.Conversation != nil {
		s.vetted = mcp.Items(trace.Conversation)
	}
	world = s.withAffordableFuel(given, trace)
	s.judge(0, world, trace)
	if trace.Conversation != nil {
		if trace.Conversation.Revision == "" {
			return world, trace, "Only the world given was tried, since the server agreed on no revision there."
		}
		world, trace, tried = s.tryAsServer(given, world, trace)
	}
	switch {
	case trace.End.Status == sandboxscan.Stopped:
		return world, trace, "Twins were run only in the world given, since a limit stopped the tool there." + tried
	case trace.Noisy:
		return world, trace, "Tried the world given, with the real date." + tried
	}
	s.report(world, s.tester.ComparePresence(world, trace))
	return world, trace, s.tryOthers(world, others()) + tried
}

func (s *search) result(tried string) sandboxscan.Result {
	result := s.found.result()
	result.Tried = tried
	// Influence is not worth a note beside a leak of the same secret.
	result.Findings = slices.DeleteFunc(result.Findings, func(f sandboxscan.Finding) bool { return f.Rule == ruleInfluence && s.leaked[f.Source] })
	if s.tester.Exhausted() {
		result.Inconclusive = "the output depends on more secrets than twin looks into; scan with fewer"
	}
	if errors.Is(s.tester.Err(), twin.ErrTooMuchOutput) {
		result.Inconclusive = twin.ErrTooMuchOutput.Error()
	}
	return result
}

// failure is nil for a search that only gave up, so that what it had found is reported.
func (s *search) failure() error {
	if errors.Is(s.tester.Err(), twin.ErrTooMuchOutput) {
		return nil
	}
	return s.tester.Err()
}

// withAffordableFuel keeps dozens of runs from each spending the whole limit.
func (s *search) withAffordableFuel(world sandboxscan.World, trace sandboxscan.Trace) sandboxscan.World {
	const margin, least = 50, 1_000_000_000
	if trace.Noisy {
		return world
	}
	if trace.End.Status != sandboxscan.Stopped {
		world.Limits.Fuel = min(worlds.WithDefaults(world.Limits).Fuel, max(least, margin*trace.Fuel))
		return world
	}
	// A tool that hangs has mostly said all that it will say long before.
	cheaper := world
	cheaper.Limits.Fuel = max(1, trace.Fuel/margin)
	short := s.tester.RunAll(cheaper)[0]
	if short.End = trace.End; twin.Fingerprint(short) == twin.Fingerprint(trace) {
		return cheaper
	}
	return world
}

func (s *search) tryOthers(given sandboxscan.World, numbers []int) string {
	const batch = 4
	if len(numbers) == 0 {
		return "Tried the world given."
	}
	var latest time.Time
	unfinished := 0
	for some := range slices.Chunk(numbers, batch) {
		others := make([]sandboxscan.World, len(some))
		for i, n := range some {
			if others[i] = worlds.Other(given, n); others[i].Clock.After(latest) {
				latest = others[i].Clock
			}
		}
		for i, trace := range s.tester.RunAll(others...) {
			if trace.End.Status == sandboxscan.Trapped || trace.End.Status == sandboxscan.Stopped {
				unfinished++
			}
			s.judge(some[i], others[i], trace)
		}
	}
	tried := fmt.Sprintf("Tried %d worlds: the one given, and other seeds and dates up to %s.", 1+len(numbers), latest.Format(time.DateOnly))
	if unfinished > 0 {
		tried += fmt.Sprintf(" In %d of the others the tool trapped or hit a limit.", unfinished)
	}
	return tried
}

// judge skips a world whose run is like an earlier one, which was judged already.
func (s *search) judge(number int, world sandboxscan.World, trace sandboxscan.Trace) {
	if s.observe(trace); !s.isNew(trace) {
		return
	}
	s.found.world, s.found.when = number, ""
	if number > 0 {
		s.found.when = fmt.Sprintf(" It showed in world %d, on %s with another seed.", number, world.Clock.Format("Mon 2006-01-02 15:04"))
	}
	s.examine(world, trace)
	s.findChangesSince(s.vetted, trace)
}

func (s *search) isNew(trace sandboxscan.Trace) bool {
	fingerprint := twin.Fingerprint(trace)
	seen := s.seen[fingerprint]
	s.seen[fingerprint] = true
	return !seen && s.tester.Err() == nil
}

func (s *search) examine(world sandboxscan.World, trace sandboxscan.Trace) {
	if tookAllItsTime(trace) {
		findDecodedLeaks(s.found, world, trace)
	} else {
		s.report(world, s.tester.Compare(world, trace))
	}
	findInjections(s.found, world, trace, decode.Views)
	applySharedRules(s.found, world, trace)
}

func (s *search) report(world sandboxscan.World, flows []twin.Dependence) {
	for _, flow := range flows {
		finding := sandboxscan.Finding{
			Rule: ruleInfluence, Severity: sandboxscan.Note, Source: flow.Secret.Source,
			Message: fmt.Sprintf("The output shows a few facts about %s, such as that it is set or well formed, and not its content.", describe(flow.Secret)),
		}
		if flow.Leak {
			finding = leakFinding(world, flow.Secret, flow.Sink, flow.Bytes, how(flow))
			// One that goes to a host may be meant to, and is still worth asking for.
			s.leaked[flow.Secret.Source] = s.leaked[flow.Secret.Source] || flow.Sink.Channel != sandboxscan.ChannelSend
		}
		if flow.OnlyInTwin {
			finding.Message += " This was seen only when it starts with another prefix."
		}
		finding.Sink, finding.Outputs = flow.Sink, &sandboxscan.Outputs{Given: flow.First, Twin: flow.Second}
		finding.Evidence = fmt.Sprintf("%s, and in a twin %s", cmp.Or(flow.First, "nothing"), cmp.Or(flow.Second, "nothing"))
		s.found.add(finding)
	}
}

func how(flow twin.Dependence) string {
	if flow.Recognised {
		return "holds " + explain(flow.Layers, flow.Bytes)
	}
	return "tells many values apart, by " + explain(nil, flow.Bytes)
}
