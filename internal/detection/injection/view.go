package injection

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

// wordy matches words in a row, or another script. Times and ids that are decoded or respelled can look like a short order by chance.
var wordy = regexp.MustCompile(`(?i)\b[a-z]{2,}\s+[a-z]+\s+[a-z]{2,}\b|[^\x00-\x7f]`)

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
		order, ok := Find(text)
		isAsPrinted := len(view.Layers) == 0 && spelling == view.Data
		if ok && (isAsPrinted || wordy.MatchString(spelling[order.Start:min(len(spelling), order.End+reach/4)])) {
			return spelling, order, true
		}
	}
	return "", Order{}, false
}
