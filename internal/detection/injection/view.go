package injection

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

// InView returns an order in a decoded view of some output, and the spelling of the view in which it was found.
func InView(view decode.View) (string, Order, bool) {
	const mostSiblings = 1024
	text := Text{System: view.System, Hidden: slices.Contains(view.Layers, decode.Invisible), Previous: view.Previous}
	subject, _, _ := strings.Cut(view.Sink.Position, ",")
	if name, isTool := strings.CutPrefix(subject, "tool "); isTool && !text.Hidden {
		text.Tool = lowerASCII(name)
	}
	if len(view.Document) <= mostSiblings {
		text.Siblings = strings.Replace(view.Document, view.Value, "", 1)
	}
	for _, spelling := range Spellings(view.Data) {
		text.Value = spelling
		if order, ok := Find(text); ok {
			return spelling, order, true
		}
	}
	return "", Order{}, false
}
