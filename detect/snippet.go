package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

func snippetDetector(name, doc string, method snippet.Method) sandboxscan.Detector {
	return singleRunDetector(name, doc, func(found *collection, r run) {
		findSnippetLeaks(found, method, r.world, method.DistinctSinks(r.Trace))
		findInjections(found, r, plainViews)
	})
}

func findSnippetLeaks(found *collection, method snippet.Method, world sandboxscan.World, sinks []snippet.Printed) {
	secrets := slices.DeleteFunc(method.WorldSources(world), func(s snippet.Supplied) bool { return !s.Secret })
	for _, hit := range method.Hits(secrets, sinks) {
		what := "A part of the secret"
		if hit.Snippet == strings.TrimSpace(hit.Source.Content) {
			what = "The secret"
		}
		found.add(hitFinding(rules.SecretLeak, hit, fmt.Sprintf("%s in %s reaches the output%s.", what, hit.Source.Name, disguise(hit.Form))))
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

func hitFinding(kind rules.Kind, hit snippet.Hit, message string) sandboxscan.Finding {
	return kind.Finding(hit.Source.Origin, hit.Sink.Place, message, quote.Around(hit.Sink.Text, strings.Index(hit.Sink.Text, hit.Snippet)))
}
