package detect

import (
	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

func decodeDetector(options Options) sandboxscan.Detector {
	const doc = "One run, with all its output searched through layers of known encodings. It cannot see through a cipher or a hash."
	return singleRunDetector("decode", doc, func(found *collection, r run) {
		found.addAll(decodedLeaks(r, options.AllowSend))
		findInjections(found, r, decode.Views)
	})
}

func decodedLeaks(r run, allowed []Send) (findings []sandboxscan.Finding) {
	secrets := twin.Secrets(r.world)
	finder := decode.NewFinder(twin.Shapes(secrets)...)
	for _, part := range byHost(r.Trace) {
		for _, match := range finder.Find(part) {
			finding := leak{secrets[match.Secret], match.Sink, match.Bytes, "holds " + explain(match.Layers, match.Bytes)}.finding(r.world, allowed)
			finding.Evidence = match.Quote
			findings = append(findings, finding)
		}
	}
	return findings
}
