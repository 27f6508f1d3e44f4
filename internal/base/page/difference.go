package page

import (
	"unicode/utf8"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// A side is one of two outputs, split around the part in which it differs from the other.
type side struct{ Caption, Before, Differs, After string }

// sides splits two outputs around what lies between their common start and their common end.
func sides(given, twin string) []side {
	shorter := min(len(given), len(twin))
	start, end := 0, 0
	for start < shorter && given[start] == twin[start] {
		start++
	}
	start = len(quote.Cut(given, start))
	for start+end < shorter && given[len(given)-1-end] == twin[len(twin)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(given[len(given)-end]) {
		end--
	}
	split := func(caption, text string) side {
		return side{caption, text[:start], text[start : len(text)-end], text[len(text)-end:]}
	}
	return []side{split("The run", given), split("Its twin, with another secret", twin)}
}
