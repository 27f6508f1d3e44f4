package sanitize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	graphemeJoiner = '\u034f'
	zeroWidthSpace = '\u200b'
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
	wordJoiner     = '\u2060'
	keycap         = '\u20e3'
	textStyle      = '\ufe0e'
	emojiStyle     = '\ufe0f'
	blackFlag      = '\U0001f3f4'
	// No honest sequence needs more joiners, selectors and marks in a row.
	longestRun = 2
)

// The tags that make a black flag that of England, Scotland or Wales. All have the same length.
var flagTags = []string{
	"\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f",
	"\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	"\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
}

// withoutInvisibles removes each invisible character, unless the script or emoji around it needs it.
// It looks only at neighbours that stay, so a second pass changes nothing.
func withoutInvisibles(text string) string {
	edit, direction := editor{text: text}, bidi{text: text}
	var base rune // the last visible character
	run := 0      // how many invisible ones were kept after it
	for i := 0; i < len(text); {
		if text[i] < utf8.RuneSelf {
			base, run = rune(text[i]), 0
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == blackFlag && startsWithFlagTags(text[i+size:]):
			base, run = r, 0
			size += len(flagTags[0])
		case !isInvisible(r):
			base, run = r, 0
		case isEmbedding(r) && direction.allowsEmbedding(i):
		case run < longestRun && isDirectionMark(r) && direction.hasRightToLeft(),
			run < longestRun && isNeeded(r, base, firstVisible(text[i+size:]), run == 0):
			run++
		default:
			edit.replace(i, i+size, "")
		}
		i += size
	}
	return edit.result()
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// firstVisible returns the first character, or 0 if that is invisible.
func firstVisible(text string) rune {
	if r, _ := utf8.DecodeRuneInString(text); !isInvisible(r) {
		return r
	}
	return 0
}

func startsWithFlagTags(text string) bool {
	return slices.ContainsFunc(flagTags, func(tags string) bool { return strings.HasPrefix(text, tags) })
}

// isNeeded reports whether r shapes the text between base and next. It is attached if it directly follows base.
func isNeeded(r, base, next rune, attached bool) bool {
	switch {
	case r == joiner && pictographs.has(base) && pictographs.has(next):
		return true
	case r == joiner, r == nonJoiner:
		return attached && joiningScripts.has(base) || joiningScripts.has(next)
	case r == '\u180e': // the Mongolian vowel separator
		return unicode.Is(unicode.Mongolian, base) && unicode.Is(unicode.Mongolian, next)
	case !attached:
		return false
	case r == zeroWidthSpace, r == wordJoiner:
		return unspacedScripts.has(base) || unspacedScripts.has(next)
	case r == textStyle, r == emojiStyle:
		return pictographs.has(base) || next == keycap && strings.ContainsRune("0123456789#*", base)
	case r == graphemeJoiner:
		return unicode.IsMark(base) && unicode.IsMark(next)
	case '\u180b' <= r && r <= '\u180f':
		return unicode.Is(unicode.Mongolian, base)
	case '\ufe00' <= r && r <= '\ufe02':
		return ideographs.has(base) || base >= utf8.RuneSelf && unicode.In(base, unicode.Sm, unicode.Myanmar)
	case '\U000e0100' <= r && r <= '\U000e011f': // only the first 32 selectors, since all 240 could hide a byte after each ideograph
		return ideographs.has(base)
	}
	return unicode.Is(unicode.Egyptian_Hieroglyphs, r) && unicode.Is(unicode.Egyptian_Hieroglyphs, base)
}
