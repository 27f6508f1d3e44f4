package detect

import (
	"context"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// staticBehaviours leave out those of a server's metadata, which is known only once it is listed.
var staticBehaviours = []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Injection, sandboxscan.Violation}

// singleRunDetector returns a detector that has its own search for leaks and injections in one run.
func singleRunDetector(name, doc string, search func(*collection, sandboxscan.World, sandboxscan.Trace)) sandboxscan.Detector {
	return sandboxscan.Detector{
		Name: name, Doc: doc, Approach: sandboxscan.Dynamic, Behaviours: sandboxscan.Behaviours(),
		Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			trace, err := tool.Run(ctx, world)
			if err != nil {
				return sandboxscan.Result{}, err
			}
			found := newCollection()
			search(found, world, trace)
			applySharedRules(found, world, trace)
			findLimit(found, trace)
			return found.result(), nil
		},
	}
}

// applySharedRules finds what every dynamic detector reports alike.
func applySharedRules(found *collection, world sandboxscan.World, trace sandboxscan.Trace) {
	findInputsInPrompts(found, world, trace)
	findViolations(found, world, trace)
	findNetworkIntent(found, trace)
	if trace.Conversation != nil {
		items := mcp.Items(trace.Conversation)
		found.addAll(found.metadata.Poisoned(items))
		found.addAll(found.metadata.Changed(trace.Conversation, items))
	}
}
