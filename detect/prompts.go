package detect

import (
	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
)

// findInputsInPrompts reports each input once: in a system message if it reaches one.
func findInputsInPrompts(found *collection, world sandboxscan.World, trace sandboxscan.Trace) {
	method := snippet.V2Raw()
	var prompts, system []snippet.Printed
	for _, sink := range method.DistinctSinks(trace) {
		if sink.Type != snippet.ToolReturnLeaf {
			prompts, system = append(prompts, sink), append(system, sink.System...)
		}
	}
	var sources []snippet.Supplied
	for _, in := range inputs(world) {
		if !in.secret {
			sources = append(sources, snippet.Supplied{Origin: in.source, Content: in.content})
		}
	}
	reported := map[string]bool{}
	report := func(sinks []snippet.Printed, severity sandboxscan.Severity, message string) {
		for _, flow := range method.Hits(sources, sinks) {
			if !reported[flow.Source.Origin] {
				reported[flow.Source.Origin] = true
				finding := flowFinding(flow, ruleInputToPrompt, severity)
				finding.Message = message
				found.add(finding)
			}
		}
	}
	report(system, sandboxscan.Warning, "An input reaches a system message, so whoever controls it speaks as the system.")
	report(prompts, sandboxscan.Note, "An input reaches a prompt.")
}
