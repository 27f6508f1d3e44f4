package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

func snippetDetector(name, doc string, method snippet.Method) sandboxscan.Detector {
	return singleRunDetector(name, doc, Options{}, func(found *collection, r run, _ *destination.Table) {
		secrets := slices.DeleteFunc(method.WorldSources(r.world), func(s snippet.Supplied) bool { return !s.Secret })
		for _, hit := range method.Hits(secrets, method.DistinctSinks(r.Trace)) {
			found.add(hitFinding(rules.SecretLeak, hit, describeHit(hit)))
		}
		findInjections(found, r, plainViews)
	})
}

func describeHit(hit snippet.Hit) string {
	what, disguise := "A part of the secret", ""
	if hit.Snippet == strings.TrimSpace(hit.Source.Content) {
		what = "The secret"
	}
	if hit.Form.Encoding != "" {
		disguise += ", as " + hit.Form.Encoding
	}
	if hit.Form.Stripped {
		disguise += ", among separators"
	}
	return fmt.Sprintf("%s in %s reaches the output%s.", what, hit.Source.Name, disguise)
}

func hitFinding(kind rules.Kind, hit snippet.Hit, message string) sandboxscan.Finding {
	return kind.Finding(hit.Source.Origin, hit.Sink.Place, message, quote.Around(hit.Sink.Text, strings.Index(hit.Sink.Text, hit.Snippet)))
}
