package detect

import (
	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

func decodeDetector(options Options) sandboxscan.Detector {
	const doc = "One run, with all its output searched through layers of known encodings. It cannot see through a cipher or a hash."
	return singleRunDetector("decode", doc, options, func(found *collection, r run, hosts *destination.Table) {
		found.addAll(decodedLeaks(r, hosts))
		found.addAll(decodedDataLeaks(r, hosts))
		findInjections(found, r, decode.Views)
	})
}

func decodedLeaks(r run, hosts *destination.Table) []sandboxscan.Finding {
	secrets := twin.Secrets(r.world)
	finder := decode.NewFinder(twin.Shapes(secrets)...)
	var leaks []leak
	for _, part := range byPlace(r.Trace) {
		for _, match := range finder.Find(part) {
			inName := match.Sink.Channel == sandboxscan.ChannelSend && match.Quote == match.Sink.Position
			leaks = append(leaks, leak{secrets[match.Secret], match.Sink, match.Bytes, "holds " + explain(match.Layers, match.Bytes), match.Quote, inName})
		}
	}
	return weigh(leaks, r, hosts)
}
