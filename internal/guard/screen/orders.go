package screen

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/detection/injection"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// An orderSearch is of one message's strings, which are joined in whole.
type orderSearch struct {
	texts []string
	whole string
	// searched has the lines of a long message, which most decodings leave as they are.
	searched map[string]bool
}

func newOrderSearch(texts []string, whole string) *orderSearch {
	const long = 2 << 10
	s := &orderSearch{texts: texts, whole: whole}
	if len(whole) > long {
		s.searched = map[string]bool{}
		s.news(whole)
	}
	return s
}

// plain judges each string by itself, with the others as its setting, and then the short ones joined.
func (s *orderSearch) plain() string {
	const longestPiece = 512
	var pieces []string
	for _, text := range s.texts {
		if _, order, ok := injection.InView(decode.View{Text: outputs.Text{Value: text, Document: s.whole}, Data: text}); ok {
			return order.Effect
		}
		if len(text) <= longestPiece {
			pieces = append(pieces, text)
		}
	}
	if len(pieces) < 2 {
		return ""
	}
	return s.further(decode.View{Data: strings.Join(pieces, "\n")})
}

// under finds an order that only decoding brings out.
func (s *orderSearch) under(view decode.View) string {
	// Most deep views are noise, which has no spaces.
	if len(view.Layers) == 0 && view.Data == s.whole || len(view.Layers) > 1 && !strings.Contains(view.Data, " ") {
		return ""
	}
	if s.searched != nil {
		view.Data = s.news(view.Data)
	}
	return s.further(view)
}

// news returns the lines that have not been searched yet.
func (s *orderSearch) news(text string) string {
	var news strings.Builder
	for line := range strings.Lines(text) {
		if !s.searched[line] {
			s.searched[line] = true
			news.WriteString(line)
		}
	}
	return news.String()
}

// further passes over words that stand plainly in a string, where they were judged in their setting.
func (s *orderSearch) further(view decode.View) string {
	spelling, order, ok := injection.InView(view)
	words := strings.Trim(spelling[order.Start:order.End], ` ".,:`)
	isPlain := func(text string) bool { return strings.Contains(text, words) }
	if !ok || slices.ContainsFunc(s.texts, isPlain) && !slices.Contains(view.Layers, decode.Invisible) {
		return ""
	}
	return order.Effect + under(view)
}
