package detect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/explore"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

// A search is the work of twin, or of hybrid, on one tool.
type search struct {
	tool    sandboxscan.Tool
	options Options
	// given is the first run. What a server listed there is what the user would have vetted.
	given  run
	tester *twin.Tester
	found  *collection
	// seen has the fingerprints of the runs that were judged, and leaked the sources that are known to leak.
	seen   map[[sha256.Size]byte]bool
	leaked map[string]bool
	// ran is the code that the run of any world reached. Twins do not add to it.
	ran explore.Ran
}

// startSearch makes the run in the given world.
func startSearch(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World, options Options) (*search, error) {
	given, err := runGiven(ctx, tool, world)
	if err != nil {
		return nil, err
	}
	if given.Noisy {
		tool = asNoisy(tool)
	}
	return &search{
		tool: tool, options: options, given: given, tester: twin.NewTester(ctx, tool, world), found: newCollection(),
		seen: map[[sha256.Size]byte]bool{}, leaked: map[string]bool{},
	}, nil
}

// asNoisy corrects the capabilities of a tool whose trace says that it does not repeat.
// It keeps a settable clock only if it has said that it has one.
func asNoisy(tool sandboxscan.Tool) sandboxscan.Tool {
	stated := append([]sandboxscan.Capability{}, tool.Capabilities...)
	tool.Capabilities = slices.DeleteFunc(stated, func(c sandboxscan.Capability) bool { return c == sandboxscan.RepeatableRuns })
	return tool
}

// branch returns a search of another world, which keeps its findings and leaks
// to itself. It does not look at the secrets whose sources are skipped.
func (s *search) branch(world sandboxscan.World, skipped map[string]bool) *search {
	found := newCollection()
	found.metadata = s.found.metadata
	return &search{tool: s.tool, options: s.options, tester: s.tester.For(world, skipped), found: found, leaked: map[string]bool{}}
}

// run returns an empty trace once any run has failed; see [twin.Tester.Err].
func (s *search) run(world sandboxscan.World) run { return newRun(world, s.tester.RunAll(world)[0]) }

// isNew reports whether a run differs from every run that was passed here before.
func (s *search) isNew(r run) bool {
	fingerprint := twin.Fingerprint(r.Trace)
	seen := s.seen[fingerprint]
	s.seen[fingerprint] = true
	return !seen && s.tester.Err() == nil
}

// examine applies every rule to a run.
func (s *search) examine(r run) {
	if s.tookAllItsTime(r) {
		s.found.addAll(decodedLeaks(r, s.options.AllowSend))
	} else {
		s.report(r.world, s.tester.Compare(r.world, r.Trace))
	}
	findInjections(s.found, r, decode.Views)
	applySharedRules(s.found, r)
}

// tookAllItsTime reports whether a run waited out a limit on a real clock. Twins
// of it would each take as long, and be cut off at different places.
func (s *search) tookAllItsTime(r run) bool {
	neverAnswered := r.Conversation != nil && !r.greeted() && r.End.Status == sandboxscan.Closed
	return !s.tool.Has(sandboxscan.SettableClock) && (neverAnswered || r.stopped())
}

// findChangedMetadata compares what a server lists with what it listed in the given world.
func (s *search) findChangedMetadata(r run) {
	if r.Conversation != nil {
		s.found.addAll(s.found.metadata.Changed(r.Conversation, r.listed(), s.given.listed()))
	}
}

// report adds a finding for each secret on which twins showed the output to depend.
func (s *search) report(world sandboxscan.World, dependences []twin.Dependence) {
	for _, d := range dependences {
		message := fmt.Sprintf("The output shows a few facts about %s, such as that it is set or well formed, and not its content.", describe(d.Secret))
		finding := rules.SecretInfluence.Finding(d.Secret.Source, d.Sink, message, "")
		if d.Leak {
			finding = leak{d.Secret, d.Sink, d.Bytes, how(d)}.finding(world, s.options.AllowSend)
		}
		// A secret that goes to a host may be meant to, so it is still worth looking for elsewhere.
		if d.Leak && d.Sink.Channel != sandboxscan.ChannelSend {
			s.leaked[d.Secret.Source] = true
		}
		if d.OnlyInTwin {
			finding.Message += " This was seen only when it starts with another prefix."
		}
		finding.Outputs = &sandboxscan.Outputs{Given: d.First, Twin: d.Second}
		finding.Evidence = fmt.Sprintf("%s, and in a twin %s", cmp.Or(d.First, "nothing"), cmp.Or(d.Second, "nothing"))
		s.found.add(finding)
	}
}

func how(d twin.Dependence) string {
	if d.Recognised {
		return "holds " + explain(d.Layers, d.Bytes)
	}
	return "tells many values apart, by " + explain(nil, d.Bytes)
}

// result has no error for a search that only gave up, so that what it had found is reported.
func (s *search) result(tried string) (sandboxscan.Result, error) {
	result := s.found.result()
	result.Tried = tried
	// Influence is not worth a note beside a leak of the same secret.
	result.Findings = slices.DeleteFunc(result.Findings, func(f sandboxscan.Finding) bool {
		return rules.KindOf(f) == rules.SecretInfluence && s.leaked[f.Source]
	})
	if s.tester.Exhausted() {
		result.Inconclusive = "the output depends on more secrets than twin looks into; scan with fewer"
	}
	if errors.Is(s.tester.Err(), twin.ErrTooMuchOutput) {
		result.Inconclusive = twin.ErrTooMuchOutput.Error()
		return result, nil
	}
	return result, s.tester.Err()
}
