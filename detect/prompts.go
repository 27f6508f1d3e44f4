package detect

import (
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// findInputsInPrompts reports each input once: in a system message if it reaches one.
func findInputsInPrompts(found *collection, r run) {
	method := snippet.V2Raw()
	var prompts, system []snippet.Printed
	for _, sink := range method.DistinctSinks(r.Trace) {
		if sink.Type != snippet.ToolReturnLeaf {
			prompts, system = append(prompts, sink), append(system, sink.System...)
		}
	}
	var sources []snippet.Supplied
	for _, in := range inputs(r.world) {
		if !in.secret {
			sources = append(sources, snippet.Supplied{Origin: in.source, Content: in.content})
		}
	}
	reported := map[string]bool{}
	report := func(sinks []snippet.Printed, kind rules.Kind, message string) {
		for _, hit := range method.Hits(sources, sinks) {
			if !reported[hit.Source.Origin] {
				reported[hit.Source.Origin] = true
				found.add(hitFinding(kind, hit, message))
			}
		}
	}
	report(system, rules.InputToSystem, "An input reaches a system message, so whoever controls it speaks as the system.")
	report(prompts, rules.InputToPrompt, "An input reaches a prompt.")
}
