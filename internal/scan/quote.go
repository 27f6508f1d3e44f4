package scan

import (
	"bytes"
	"maps"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// maxEvents is how many events a report lists.
const maxEvents = 100

func (s scanner) mask(text string) string {
	if s.standIn == nil {
		return text
	}
	return s.standIn.Mask(text)
}

// quoteFindings replaces each finding made with the real secrets by the same finding made
// with stand-ins, or withholds its text if there is none. All of it is replaced, since even
// a sink's name is the tool's text, and may hold the secret in some encoding.
func (s scanner) quoteFindings(target string, module []byte, actual, quoted []sandboxscan.Finding) []sandboxscan.Finding {
	findings := make([]sandboxscan.Finding, len(actual))
	paired := make([]bool, len(actual))
	quoted = slices.Clone(quoted)
	// Those with the same sink are paired first, and then the rest.
	for _, sameSink := range []bool{true, false} {
		for i, f := range actual {
			j := slices.IndexFunc(quoted, func(q sandboxscan.Finding) bool {
				return q.Rule == f.Rule && q.Severity == f.Severity && q.Source == f.Source && (q.Sink == f.Sink || !sameSink)
			})
			if j >= 0 && !paired[i] {
				findings[i], paired[i] = quoted[j], true
				quoted = slices.Delete(quoted, j, j+1)
			}
		}
	}
	for i := range findings {
		f := &findings[i]
		switch {
		case isStatic(actual[i]):
			*f = actual[i]
		case !paired[i]:
			*f = withheld(actual[i], module)
		case f.Sink.Channel == sandboxscan.ChannelSource: // no run showed it
		default:
			f.Replay, f.Trigger = s.Replay(target, *f), slices.Clone(f.Trigger)
		}
		for n := range f.Trigger {
			f.Trigger[n] = s.mask(f.Trigger[n])
		}
		if f.Outputs != nil {
			f.Outputs = &sandboxscan.Outputs{Given: s.mask(f.Outputs.Given), Twin: s.mask(f.Outputs.Twin)}
		}
		for _, text := range []*string{&f.Source, &f.Sink.Position, &f.Message, &f.Evidence, &f.Replay} {
			*text = s.mask(*text)
		}
	}
	return findings
}

// isStatic reports whether a finding comes from the module's bytes, and so from no run.
func isStatic(f sandboxscan.Finding) bool { return f.Sink.Channel == sandboxscan.ChannelModule }

// withheld keeps only those parts of a finding that cannot hold a secret.
func withheld(f sandboxscan.Finding, module []byte) sandboxscan.Finding {
	if !isToolsOwn(f.Sink.Position, module) {
		f.Sink.Position = ""
	}
	return sandboxscan.Finding{
		Rule: f.Rule, Severity: f.Severity, Behaviour: f.Behaviour, Detector: f.Detector, World: f.World,
		Source: f.Source, Sink: f.Sink, Bytes: f.Bytes, Unlisted: f.Unlisted,
		Message:  "This was found with your secrets but not with stand-ins, so it depends on their values.",
		Evidence: "withheld; pass --show-secrets to see it",
	}
}

var shortPosition = regexp.MustCompile(`^(?:line \d{1,2}|\$(?:\.([A-Za-z_]{2,}))?(?:\[\d\])?(?:\.([A-Za-z_]{2,}))?(?:\[\d\])?(?:\.([A-Za-z_]{2,}))?)$`)

// isToolsOwn reports whether a position is short, and made of words that are
// built into the module. Any other could be spelling out the secret.
func isToolsOwn(position string, module []byte) bool {
	keys := shortPosition.FindStringSubmatch(position)
	return keys != nil && !slices.ContainsFunc(keys[1:], func(key string) bool { return !bytes.Contains(module, []byte(key)) })
}

func (s scanner) quoteRun(trace sandboxscan.Trace) *Run {
	run := &Run{
		StandIn: s.usesStandIn(), End: trace.End, Fuel: trace.Fuel,
		Stdout: s.quoteStream(trace.Stdout, s.MaxOutput), Stderr: s.quoteStream(trace.Stderr, s.MaxOutput), Events: firstEvents(trace.Events),
	}
	run.Truncated = max(len(trace.Stdout), len(trace.Stderr)) > s.MaxOutput || len(run.Events) < len(trace.Events)
	for i := range run.Events {
		event := &run.Events[i]
		event.Call, event.Path, event.Args = s.mask(event.Call), s.mask(event.Path), maps.Clone(event.Args)
		run.Truncated = run.Truncated || len(event.Data) > s.MaxOutput
		event.Host, event.Data = s.mask(event.Host), s.quoteStream([]byte(event.Data), s.MaxOutput)
		for name, value := range event.Args {
			event.Args[name] = s.mask(value)
		}
	}
	return run
}

// quoteStream masks before it cuts, so that no secret is cut in two and missed.
func (s scanner) quoteStream(stream []byte, most int) string {
	const margin = 4096
	return quote.Cut(s.mask(string(stream[:min(len(stream)-margin, most)+margin])), most)
}

// firstEvents returns at most maxEvents events, in their order. Calls that were
// allowed get only the room that denials and traps leave.
func firstEvents(events []sandboxscan.Event) []sandboxscan.Event {
	notable := func(e sandboxscan.Event) bool { return e.Denied || e.Kind == sandboxscan.EventTrap }
	roomForAllowed := maxEvents
	for _, event := range events {
		if notable(event) {
			roomForAllowed--
		}
	}
	kept := []sandboxscan.Event{}
	for _, event := range events {
		if len(kept) < maxEvents && (notable(event) || roomForAllowed > 0) {
			kept = append(kept, event)
		}
		if !notable(event) {
			roomForAllowed--
		}
	}
	return kept
}
