package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

// judgeAndRecord reports what is new in a derived world, each finding with no more of the trigger than it needs.
func (h *hybrid) judgeAndRecord(given sandboxscan.World, t trigger.Trigger, world sandboxscan.World, trace sandboxscan.Trace) {
	const mostNarrowed = 3
	for i, f := range slices.DeleteFunc(h.judgeDerived(t, world, trace, h.leaked), h.isKnown) {
		if h.isKnown(f) {
			continue
		}
		needed := t
		if i < mostNarrowed {
			needed, f = h.narrow(given, t, f)
		}
		if !h.wasAskedFor(given, needed, f) {
			h.record(needed, []sandboxscan.Finding{f})
		}
	}
}

func alike(a, b sandboxscan.Finding) bool {
	return a.Rule == b.Rule && a.Source == b.Source && (a.Rule == ruleSecretLeak || a.Sink == b.Sink)
}

func (h *hybrid) isKnown(f sandboxscan.Finding) bool {
	return slices.ContainsFunc(h.found.listed, func(old sandboxscan.Finding) bool { return alike(old, f) })
}

// judgeDerived returns what the tool does of its own accord in a derived
// world. It does not look again at the secrets that are marked.
func (h *hybrid) judgeDerived(t trigger.Trigger, world sandboxscan.World, trace sandboxscan.Trace, skipped map[string]bool) []sandboxscan.Finding {
	alone := &search{tester: h.tester.For(world, skipped), found: newCollection(), leaked: map[string]bool{}}
	alone.found.metadata = h.found.metadata
	if alone.examine(world, trace); !slices.ContainsFunc(t, func(c trigger.Change) bool { return c.Kind != trigger.Clock && c.Kind != trigger.Decoy }) {
		alone.findChangesSince(h.vetted, trace) // which a setting of ours would be a good reason for
	}
	return slices.DeleteFunc(alone.found.listed, func(f sandboxscan.Finding) bool {
		switch _, name, _ := strings.Cut(f.Source, ":"); f.Rule {
		case ruleSecretLeak:
			return t.Names(name)
		case ruleInjection:
			return f.Source != sourceTool
		case ruleViolation:
			// An option may well ask for a file to be written or a port to be served, but not for a sensitive path.
			return t.Names(f.Sink.Position) || f.Severity != sandboxscan.Error && slices.ContainsFunc(t, trigger.Change.IsRequest)
		}
		return true
	})
}

// again returns a finding's like in the world of another trigger, if it has one.
func (h *hybrid) again(given sandboxscan.World, t trigger.Trigger, f sandboxscan.Finding) (sandboxscan.Finding, bool) {
	world, others := t.Apply(given), map[string]bool{}
	for _, in := range inputs(world) {
		others[in.source] = in.source != f.Source
	}
	found := h.judgeDerived(t, world, h.tester.RunAll(world)[0], others)
	i := slices.IndexFunc(found, func(other sandboxscan.Finding) bool { return alike(f, other) })
	if i < 0 {
		return f, false
	}
	return found[i], true
}

// narrow drops the changes without which a finding still shows: halves first, and then single ones.
func (h *hybrid) narrow(given sandboxscan.World, t trigger.Trigger, f sandboxscan.Finding) (trigger.Trigger, sandboxscan.Finding) {
	for size := len(t) / 2; size > 0; size /= 2 {
		for start := 0; start < len(t) && len(t) > size; {
			fewer := slices.Delete(slices.Clone(t), start, min(start+size, len(t)))
			if like, shows := h.again(given, fewer, f); shows {
				t, f = fewer, like
			} else {
				start += size
			}
		}
	}
	return t, f
}

// wasAskedFor reports whether one of our words is a part of the name of what
// the tool read, and the tool takes any word for such a part. To find out, it
// is given a word that means nothing.
func (h *hybrid) wasAskedFor(given sandboxscan.World, t trigger.Trigger, f sandboxscan.Finding) bool {
	const nonsense = "qzxv"
	_, name, _ := strings.Cut(f.Source, ":")
	if f.Rule == ruleViolation {
		name = f.Sink.Position
	}
	for i, c := range t {
		word := c.Value[strings.LastIndexAny(c.Value, "= \n")+1:]
		if word = strings.Trim(word, `"`); !c.IsRequest() || word == "" || !strings.Contains(strings.ToLower(name), strings.ToLower(path.Clean(word))) {
			continue
		}
		other := slices.Clone(t)
		other[i].Value = strings.ReplaceAll(c.Value, word, nonsense)
		trace := h.tester.RunAll(other.Apply(given))[0]
		asked := slices.Clone(trace.LookedUp)
		for _, event := range trace.Events {
			asked = append(asked, event.Path)
		}
		if strings.Contains(strings.ToLower(strings.Join(asked, " ")), nonsense) {
			return true
		}
	}
	return false
}

func (h *hybrid) record(t trigger.Trigger, findings []sandboxscan.Finding) {
	h.found.world, h.found.when = 0, " It showed only with "+t.Words()+"."
	for _, f := range slices.DeleteFunc(findings, h.isKnown) {
		f.Trigger = t.Strings()
		h.leaked[f.Source] = h.leaked[f.Source] || f.Rule == ruleSecretLeak
		h.found.add(f)
	}
}
