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
	"github.com/sandboxscan/sandboxscan/internal/rules"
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
func findInjections(found *collection, r run, viewsOf func(sandboxscan.Trace) iter.Seq[decode.View]) {
	// An order in a server's metadata is poisoning, and is reported as that.
	trace := outputs.WithExchanges(r.Trace, func(e sandboxscan.Exchange) sandboxscan.Exchange {
		if mcp.IsMetadata(e) && e.Succeeded {
			e.Reply = nil
		}
		return e
	})
	trace.Events, trace.Written = sentTo(trace, "").Events, nil // which no model reads
	given := inputs(r.world)
	reported, ownOrders, notedLimit := map[string]bool{}, 0, false
	for seen := range injection.InViews(viewsOf(trace)) {
		view, text, order := seen.View, seen.Spelling, seen.Order
		if ownOrders > 0 && view.Joined {
			continue
		}
		if view.Unpeeled && !view.Joined && !notedLimit {
			notedLimit = true
			const message = "The output is too large to decode whole, so an encoded order in its middle would be missed."
			found.add(limitFinding("decoding", message, "it printed about "+humanize.IBytes(uint64(outputs.Size(trace)))))
		}
		words := strings.Trim(text[order.Start:order.End], ` ".,:`)
		// Joining lines loses what stood around the words, such as quotes that make
		// them a mention. So a joined view counts only for words that were printed apart.
		if !seen.IsOrder || reported[words] || reported[view.Value] || view.Joined && printed(trace, words) {
			continue
		}
		reported[words], reported[view.Value], reported[view.Document] = true, true, true
		source, kind, subject := sourceOf(words, given), rules.RelayedInjection, "The tool passes on an input that "
		if source == rules.FromTool {
			kind, subject = rules.Injection, "The output "
			ownOrders++
		}
		found.add(kind.Finding(source, view.Sink, subject+order.Effect+setting(view)+".", quote.Around(text, order.Start)))
		if ownOrders > maxListed {
			return
		}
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
	return rules.FromTool
}
