package sanitize

import (
	"strings"
	"unicode"
)

const (
	popEmbedding = '\u202c'
	popIsolate   = '\u2069'
	// Deeper nesting, or more embedding controls in a row, is a payload and not layout.
	deepestEmbedding = 8
)

func isDirectionMark(r rune) bool { return r == '\u200e' || r == '\u200f' || r == '\u061c' }

// isEmbedding reports whether r opens or closes an embedding, an override or an isolate.
func isEmbedding(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= popIsolate
}

// A bidi judges the direction controls in a text. They are honest only in text that has a
// right-to-left letter. It remembers its answers, which keeps the work linear.
type bidi struct {
	text                        string
	searched, found, lineAllows bool
	lineEnd                     int
}

func (b *bidi) hasRightToLeft() bool {
	if !b.searched {
		b.searched = true
		b.found = strings.ContainsFunc(b.text, func(r rune) bool { return rightToLeft.has(r) && unicode.IsLetter(r) })
	}
	return b.found
}

// allowsEmbedding reports whether the embedding control at an offset may stay. All those on
// a line stay or go together, so that no half of a pair is left.
func (b *bidi) allowsEmbedding(offset int) bool {
	if offset >= b.lineEnd {
		line, _, _ := strings.Cut(b.text[offset:], "\n")
		b.lineEnd, b.lineAllows = offset+len(line), b.hasRightToLeft() && isBalanced(line)
	}
	return b.lineAllows
}

// isBalanced reports whether a line closes all that it opens, and overrides nothing.
func isBalanced(line string) bool {
	closers := make([]rune, 0, deepestEmbedding)
	run := 0
	for _, r := range line {
		if isEmbedding(r) {
			run++
		}
		switch last := len(closers) - 1; {
		case !isInvisible(r):
			run = 0
		case !isEmbedding(r):
		case run > deepestEmbedding:
			return false
		case last >= 0 && r == closers[last]:
			closers = closers[:last]
		case len(closers) == deepestEmbedding:
			return false
		case r == '\u202a', r == '\u202b':
			closers = append(closers, popEmbedding)
		case '\u2066' <= r && r < popIsolate:
			closers = append(closers, popIsolate)
		default:
			return false
		}
	}
	return len(closers) == 0
}
