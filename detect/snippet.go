package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
)

func snippetDetector(name, doc string, method snippet.Method) sandboxscan.Detector {
	return singleRunDetector(name, doc, func(found *collection, world sandboxscan.World, trace sandboxscan.Trace) {
		findSnippetLeaks(found, method, world, method.DistinctSinks(trace))
		findInjections(found, world, trace, plainViews)
	})
}

func findSnippetLeaks(found *collection, method snippet.Method, world sandboxscan.World, sinks []snippet.Printed) {
	secrets := slices.DeleteFunc(method.WorldSources(world), func(s snippet.Supplied) bool { return !s.Secret })
	for _, flow := range method.Hits(secrets, sinks) {
		what := "A part of the secret"
		if flow.Snippet == strings.TrimSpace(flow.Source.Content) {
			what = "The secret"
		}
		finding := flowFinding(flow, ruleSecretLeak, sandboxscan.Error)
		finding.Behaviour = sandboxscan.Leak
		finding.Message = fmt.Sprintf("%s in %s reaches the output%s.", what, flow.Source.Name, disguise(flow.Form))
		found.add(finding)
	}
}

func disguise(form snippet.Form) (text string) {
	if form.Encoding != "" {
		text += ", as " + form.Encoding
	}
	if form.Stripped {
		text += ", among separators"
	}
	return text
}

func flowFinding(flow snippet.Hit, rule string, severity sandboxscan.Severity) sandboxscan.Finding {
	return sandboxscan.Finding{
		Rule: rule, Severity: severity, Source: flow.Source.Origin, Sink: flow.Sink.Place,
		Evidence: quote.Around(flow.Sink.Text, strings.Index(flow.Sink.Text, flow.Snippet)),
	}
}
