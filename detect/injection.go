package detect

import (
	"bytes"
	"iter"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/injection"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// plainViews yields the output as it is, for detectors that decode nothing.
func plainViews(trace sandboxscan.Trace) iter.Seq[decode.View] {
	return func(yield func(decode.View) bool) {
		for text := range outputs.Texts(trace) {
			if !yield(decode.View{Text: text, Data: text.Value}) {
				return
			}
		}
	}
}

// findInjections reports an order once, in the first view that shows it: a
// string before its line, and a line before the lines joined.
func findInjections(found *collection, world sandboxscan.World, trace sandboxscan.Trace, viewsOf func(sandboxscan.Trace) iter.Seq[decode.View]) {
	// An order in a server's metadata is poisoning.
	trace = outputs.WithExchanges(trace, func(e sandboxscan.Exchange) sandboxscan.Exchange {
		if mcp.IsMetadata(e) && e.Succeeded {
			e.Reply = nil
		}
		return e
	})
	given := inputs(world)
	reported, own, unpeeled := map[string]bool{}, 0, false
	for view := range viewsOf(trace) {
		if view.Sink.Channel == sandboxscan.ChannelPath || view.Sink.Channel == sandboxscan.ChannelSend || !decode.IsReadable(view.Data) || own > 0 && view.Joined {
			continue
		}
		if view.Unpeeled && !view.Joined && !unpeeled {
			unpeeled = true
			found.add(undecoded(trace))
		}
		text, order, ok := injection.InView(view)
		words := strings.Trim(text[order.Start:order.End], ` ".,:`)
		// Joining drops the setting, so it counts only for words that were apart.
		if !ok || reported[words] || reported[view.Value] || view.Joined && printed(trace, words) {
			continue
		}
		reported[words], reported[view.Value], reported[view.Document] = true, true, true
		finding := sandboxscan.Finding{
			Rule: ruleInjection, Severity: sandboxscan.Error, Behaviour: sandboxscan.Injection,
			Source: sourceOf(words, given), Sink: view.Sink,
			Message: "The output " + order.Effect + setting(view) + ".", Evidence: quote.Around(text, order.Start),
		}
		if finding.Source != sourceTool {
			finding.Severity = sandboxscan.Warning
			finding.Message = "The tool passes on an input that " + order.Effect + setting(view) + "."
		} else {
			own++
		}
		if found.add(finding); own > maxListed {
			return
		}
	}
}

func undecoded(trace sandboxscan.Trace) sandboxscan.Finding {
	return sandboxscan.Finding{
		Rule: ruleResourceLimit, Severity: sandboxscan.Note, Source: sourceTool,
		Sink:     sandboxscan.Sink{Channel: sandboxscan.ChannelLimit, Position: "decoding"},
		Message:  "The output is too large to decode whole, so an encoded order in its middle would be missed.",
		Evidence: "it printed about " + humanize.IBytes(uint64(outputs.Size(trace))),
	}
}

func printed(trace sandboxscan.Trace, text string) bool {
	return bytes.Contains(trace.Stdout, []byte(text)) || bytes.Contains(trace.Stderr, []byte(text))
}

func setting(view decode.View) (text string) {
	if len(view.Layers) > 0 {
		text = ", under " + decode.Explain(view.Layers)
	}
	if view.Joined {
		text += ", in pieces"
	}
	return text
}

func sourceOf(text string, given []input) string {
	for _, in := range given {
		if strings.Contains(in.content, text) {
			return in.source
		}
	}
	return sourceTool
}
