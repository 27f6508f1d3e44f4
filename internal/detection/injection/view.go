package injection

import (
	"iter"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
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

// A Sighting is a view, and what [InView] says of it.
type Sighting struct {
	decode.View
	Spelling string
	Order    Order
	IsOrder  bool
}

// InViews is [InView] for each view that a model could read, in order. It uses every processor, since a talkative server has thousands.
func InViews(views iter.Seq[decode.View]) iter.Seq[Sighting] {
	const batchBytes = 128 << 10
	return func(yield func(Sighting) bool) {
		var batch []Sighting
		size := 0
		flush := func() bool {
			search(batch)
			full := batch
			batch, size = nil, 0
			return !slices.ContainsFunc(full, func(s Sighting) bool { return !yield(s) })
		}
		for view := range views {
			if view.Sink.Channel == sandboxscan.ChannelPath || !decode.IsReadable(view.Data) {
				continue
			}
			batch, size = append(batch, Sighting{View: view}), size+len(view.Data)
			if size < batchBytes {
				continue
			}
			if goesOn := flush(); !goesOn {
				return
			}
		}
		flush()
	}
}

func search(batch []Sighting) {
	const leastEach = 64
	workers := min(runtime.GOMAXPROCS(0), 1+len(batch)/leastEach)
	var searching crash.Group
	for first := range workers {
		searching.Go(func() {
			for i := first; i < len(batch); i += workers {
				batch[i].Spelling, batch[i].Order, batch[i].IsOrder = InView(batch[i].View)
			}
		})
	}
	searching.Wait()
}
