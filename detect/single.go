package detect

import (
	"context"

	"github.com/sandboxscan/sandboxscan"
)

// singleRunDetector returns a detector that makes one run, and has its own search for leaks and injections.
func singleRunDetector(name, doc string, search func(*collection, run)) sandboxscan.Detector {
	return dynamicDetector(name, doc, func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		given, err := runGiven(ctx, tool, world)
		if err != nil {
			return sandboxscan.Result{}, err
		}
		found := newCollection()
		search(found, given)
		applySharedRules(found, given)
		findLimit(found, given)
		return found.result(), nil
	})
}

// applySharedRules finds what every dynamic detector reports alike.
func applySharedRules(found *collection, r run) {
	findInputsInPrompts(found, r)
	findViolations(found, r)
	findNetworkIntent(found, r)
	if r.Conversation != nil {
		found.addAll(found.metadata.Poisoned(r.listed()))
		found.addAll(found.metadata.Changed(r.Conversation, r.listed(), r.listed()))
	}
}
