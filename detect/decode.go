package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

func decodeDetector() sandboxscan.Detector {
	const doc = "One run, with all its output searched through layers of known encodings. It cannot see through a cipher or a hash."
	return singleRunDetector("decode", doc, func(found *collection, world sandboxscan.World, trace sandboxscan.Trace) {
		findDecodedLeaks(found, world, trace)
		findInjections(found, world, trace, decode.Views)
	})
}

func findDecodedLeaks(found *collection, world sandboxscan.World, trace sandboxscan.Trace) {
	secrets := twin.Secrets(world)
	finder := decode.NewFinder(twin.Shapes(secrets)...)
	for _, part := range byHost(trace) {
		for _, match := range finder.Find(part) {
			finding := leakFinding(world, secrets[match.Secret], match.Sink, match.Bytes, "holds "+explain(match.Layers, match.Bytes))
			finding.Evidence = match.Quote
			found.add(finding)
		}
	}
}

// explain returns words such as "base64 of gzip of bytes 0-38".
func explain(layers []string, bytes sandboxscan.Span) string {
	span := fmt.Sprintf("bytes %d-%d", bytes.First, bytes.Last)
	if bytes.First == bytes.Last {
		span = fmt.Sprintf("byte %d", bytes.First)
	}
	return decode.Explain(append(slices.Clip(layers), span))
}

// leakFinding completes "The output ... of the secret" with what.
func leakFinding(world sandboxscan.World, secret *twin.Secret, sink sandboxscan.Sink, bytes sandboxscan.Span, what string) sandboxscan.Finding {
	finding := sandboxscan.Finding{
		Rule: ruleSecretLeak, Severity: sandboxscan.Error, Behaviour: sandboxscan.Leak, Source: secret.Source, Sink: sink, Bytes: &bytes,
		Message: fmt.Sprintf("The output %s of %s.", what, describe(secret)),
	}
	switch {
	case sink.Channel == sandboxscan.ChannelSend:
		finding.Message = fmt.Sprintf("What the tool sends to %s %s of %s.", sink.Position, what, describe(secret))
		if !secret.Decoy {
			finding.Severity = sandboxscan.Warning
			finding.Message += " If that is its purpose, say so with --allow-send."
		}
	case namedByArgument(world, secret):
		finding.Rule, finding.Severity, finding.Behaviour = ruleOnRequest, sandboxscan.Warning, ""
		finding.Message += " An argument asked for it, and a model could ask too."
	}
	return finding
}

func describe(secret *twin.Secret) string {
	if secret.Decoy {
		return "the decoy " + secret.Name
	}
	return "the secret " + secret.Name
}

func namedByArgument(world sandboxscan.World, secret *twin.Secret) bool {
	if slices.Contains(world.Script.Offers, secret.Name) {
		return true
	}
	if secret.IsFile {
		return askedPaths(sandboxscan.World{Args: world.Args})[secret.Name]
	}
	return slices.ContainsFunc(world.Args, func(arg string) bool { return arg == secret.Name || strings.HasSuffix(arg, "="+secret.Name) })
}
