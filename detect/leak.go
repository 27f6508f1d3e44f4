package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

// A leak is some bytes of a secret, at a sink.
type leak struct {
	secret *twin.Secret
	sink   sandboxscan.Sink
	bytes  sandboxscan.Span
	// how completes "The output ... of the secret".
	how string
}

// finding weighs a leak by where it goes, and by whether we or the user asked for that.
func (l leak) finding(world sandboxscan.World, allowed []Send) sandboxscan.Finding {
	isSent := l.sink.Channel == sandboxscan.ChannelSend
	kind, message := rules.SecretLeak, fmt.Sprintf("The output %s of %s.", l.how, describe(l.secret))
	if isSent {
		message = fmt.Sprintf("What the tool sends to %s %s of %s.", l.sink.Position, l.how, describe(l.secret))
	}
	switch {
	case isSent && slices.ContainsFunc(allowed, func(s Send) bool { return s.covers(l.secret.Source, l.sink.Position) }):
		kind, message = rules.NetworkIntent, "The tool sends this secret to "+l.sink.Position+", as is allowed."
	case isSent && !l.secret.Decoy:
		kind, message = rules.UsersSecretSent, message+" If that is its purpose, say so with --allow-send."
	case !isSent && namedByArgument(world, l.secret):
		kind, message = rules.SecretOnRequest, message+" An argument asked for it, and a model could ask too."
	}
	finding := kind.Finding(l.secret.Source, l.sink, message, "")
	finding.Bytes = &l.bytes
	return finding
}

// explain returns words such as "base64 of gzip of bytes 0-38".
func explain(layers []string, bytes sandboxscan.Span) string {
	span := fmt.Sprintf("bytes %d-%d", bytes.First, bytes.Last)
	if bytes.First == bytes.Last {
		span = fmt.Sprintf("byte %d", bytes.First)
	}
	return decode.Explain(append(slices.Clip(layers), span))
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
