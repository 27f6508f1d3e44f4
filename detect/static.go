package detect

import (
	"context"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// staticDetector returns a detector that reads a tool's code, and never runs it.
// It does not look at a server's metadata, which is known only once it is listed.
func staticDetector(name, doc string, detect detectFunc) sandboxscan.Detector {
	return sandboxscan.Detector{
		Name: name, Doc: doc, Approach: sandboxscan.Static,
		Behaviours: []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Injection, sandboxscan.Violation},
		Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			if !tool.Has(sandboxscan.ReadableCode) {
				return sandboxscan.Result{Inconclusive: name + " reads only WASI modules; scan this with a dynamic detector"}, nil
			}
			return detect(ctx, tool, world)
		},
	}
}

// A suspicion is something that a tool's code suggests it could do.
type suspicion struct {
	behaviour                           sandboxscan.Behaviour
	source, position, message, evidence string
}

// staticKinds has how a static detector reports a suspicion, and how hybrid reports one that no run confirmed.
var staticKinds = map[sandboxscan.Behaviour]struct{ alone, unconfirmed rules.Kind }{
	sandboxscan.Leak:      {rules.StaticLeak, rules.UnconfirmedLeak},
	sandboxscan.Injection: {rules.StaticInjection, rules.UnconfirmedInjection},
	sandboxscan.Violation: {rules.StaticViolation, rules.UnconfirmedViolation},
}

func (s suspicion) as(kind rules.Kind) sandboxscan.Finding {
	return kind.Finding(s.source, sandboxscan.Sink{Channel: sandboxscan.ChannelModule, Position: s.position}, s.message, s.evidence)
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
