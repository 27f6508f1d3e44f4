package detect

import (
	"context"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
)

// singleRunDetector returns a detector that makes one run, and has its own search for leaks and injections.
func singleRunDetector(name, doc string, options Options, search func(*collection, run, *destination.Table)) sandboxscan.Detector {
	return dynamicDetector(name, doc, func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		given, _, err := runGiven(ctx, tool, world, options)
		if err != nil {
			return sandboxscan.Result{}, err
		}
		found, hosts := newCollection(), hostsOf(given, options)
		search(found, given, hosts)
		applySharedRules(found, given)
		findLimit(found, given)
		result := found.result()
		result.Destinations = hosts.Destinations()
		return result, nil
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
