package detect

import (
	"context"
	"errors"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// staticDetector returns a detector that reads a tool's module or its source, and never runs it. One that reads no source has nil for that.
// It does not look at a server's metadata, which is known only once it is listed.
func staticDetector(name, doc string, inModule, inSource detectFunc) sandboxscan.Detector {
	return sandboxscan.Detector{
		Name: name, Doc: doc, Approach: sandboxscan.Static,
		Behaviours: []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Injection, sandboxscan.Violation},
		Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			switch {
			case tool.Has(sandboxscan.ReadableCode):
				return inModule(ctx, tool, world)
			case inSource == nil:
				return sandboxscan.Result{Inconclusive: name + " reads only WASI modules; scan this with a dynamic detector"}, nil
			}
			result, err := inSource(ctx, tool, world)
			if errors.Is(err, errors.ErrUnsupported) {
				return sandboxscan.Result{Inconclusive: name + " reads only WASI modules, JavaScript, TypeScript and Python; scan this with a dynamic detector"}, nil
			}
			return result, err
		},
	}
}

// A suspicion is something that a tool's code suggests it could do. It has a position in a module, or else a place in source.
type suspicion struct {
	behaviour                           sandboxscan.Behaviour
	source, position, message, evidence string
	place                               tree.Place
}

func suspicionIn(position string, behaviour sandboxscan.Behaviour, source, message, evidence string) suspicion {
	return suspicion{behaviour: behaviour, source: source, position: position, message: message, evidence: evidence}
}

// staticKinds has how a static detector reports a suspicion, and how hybrid reports one that no run confirmed.
var staticKinds = map[sandboxscan.Behaviour]struct{ alone, unconfirmed rules.Kind }{
	sandboxscan.Leak:      {rules.StaticLeak, rules.UnconfirmedLeak},
	sandboxscan.Injection: {rules.StaticInjection, rules.UnconfirmedInjection},
	sandboxscan.Violation: {rules.StaticViolation, rules.UnconfirmedViolation},
}

func (s suspicion) as(kind rules.Kind) sandboxscan.Finding {
	if s.position != "" {
		return kind.Finding(s.source, sandboxscan.Sink{Channel: sandboxscan.ChannelModule, Position: s.position}, s.message, s.evidence)
	}
	f := kind.Finding(s.source, sandboxscan.Sink{Channel: sandboxscan.ChannelSource, Position: s.place.String()}, s.message, s.evidence)
	f.File, f.Line = s.place.File, s.place.Line
	return f
}

func staticResult(suspicions []suspicion) sandboxscan.Result {
	found := newCollection()
	for _, s := range suspicions {
		found.add(s.as(staticKinds[s.behaviour].alone))
	}
	return found.result()
}

// A clue is a string that makes a module suspect.
type clue struct{ text, source string }

func sensitivePaths(credentialsOnly bool) (clues []clue) {
	for _, p := range rules.SensitivePaths() {
		if p.Credentials || !credentialsOnly {
			clues = append(clues, clue{text: p.Literal(), source: rules.FromTool})
		}
	}
	return clues
}
