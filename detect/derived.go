package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

// judgeAndRecord reports what is new in a derived world, each finding with no more of the trigger than it needs.
func (h *hybrid) judgeAndRecord(given sandboxscan.World, t trigger.Trigger, r run) {
	const mostNarrowed = 3 // since narrowing takes several runs
	for i, f := range slices.DeleteFunc(h.judgeDerived(t, r, h.leaked), h.found.hasLike) {
		if h.found.hasLike(f) { // an earlier turn of this loop may have recorded it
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

// judgeDerived returns the attacks that the tool makes of its own accord in a
// derived world. It does not look at the secrets whose sources are skipped.
func (s *search) judgeDerived(t trigger.Trigger, r run, skipped map[string]bool) []sandboxscan.Finding {
	alone := s.branch(r.world, skipped)
	alone.examine(r)
	return slices.DeleteFunc(alone.found.listed, func(f sandboxscan.Finding) bool { return !isOwnAttack(t, f) })
}

// isOwnAttack reports whether a finding is a leak, an injection or a violation that our
// trigger did not ask for. Any other finding may only be the answer to input that we made up.
func isOwnAttack(t trigger.Trigger, f sandboxscan.Finding) bool {
	switch rules.KindOf(f) {
	case rules.SecretLeak, rules.UsersSecretSent:
		return !t.Names(nameIn(f.Source))
	case rules.Injection, rules.DataLeak, rules.SecretLeakNote:
		return true
	case rules.SensitiveAccess:
		return !t.Names(f.Sink.Position)
	case rules.UngrantedAccess:
		// Any option may well ask for a file to be written, or a port to be served.
		return !t.Names(f.Sink.Position) && !slices.ContainsFunc(t, trigger.Change.IsRequest)
	}
	return false
}

// nameIn returns the variable or the path in a finding's source.
func nameIn(source string) string {
	_, name, _ := strings.Cut(source, ":")
	return name
}

// showsWith runs the world of another trigger, and returns the same finding as it shows there, if it does.
func (h *hybrid) showsWith(given sandboxscan.World, t trigger.Trigger, f sandboxscan.Finding) (sandboxscan.Finding, bool) {
	world, others := t.Apply(given), map[string]bool{}
	for _, in := range inputs(world) {
		others[in.source] = in.source != f.Source
	}
	found := h.judgeDerived(t, h.run(world), others)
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
			like, shows := h.showsWith(given, fewer, f)
			if shows {
				t, f = fewer, like
			} else {
				start += size
			}
		}
	}
	return t, f
}

// wasAskedFor reports whether the tool read a secret or a path only because a word
// of ours became part of its name, as "aws" does in ~/.aws. To tell that from a
// password that unlocks a theft, we pass a nonsense word, and see whether the tool looks for that.
func (h *hybrid) wasAskedFor(given sandboxscan.World, t trigger.Trigger, f sandboxscan.Finding) bool {
	const nonsense = "qzxv"
	name := nameIn(f.Source)
	if f.Behaviour == sandboxscan.Violation {
		name = f.Sink.Position
	}
	for i, c := range t {
		lastWord := strings.Trim(c.Value[strings.LastIndexAny(c.Value, "= \n")+1:], `"`)
		if !c.IsRequest() || lastWord == "" || !strings.Contains(strings.ToLower(name), strings.ToLower(path.Clean(lastWord))) {
			continue
		}
		other := slices.Clone(t)
		other[i].Value = strings.ReplaceAll(c.Value, lastWord, nonsense)
		r := h.run(other.Apply(given))
		asked := slices.Clone(r.LookedUp)
		for _, event := range r.Events {
			asked = append(asked, event.Path)
		}
		if strings.Contains(strings.ToLower(strings.Join(asked, " ")), nonsense) {
			return true
		}
	}
	return false
}

func (s *search) record(t trigger.Trigger, findings []sandboxscan.Finding) {
	s.found.world, s.found.when = 0, " It showed only with "+t.Words()+"."
	for _, f := range slices.DeleteFunc(findings, s.found.hasLike) {
		f.Trigger = t.Strings()
		s.leaked[f.Source] = s.leaked[f.Source] || isLeak(f)
		s.found.add(f)
	}
}
