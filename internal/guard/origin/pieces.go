package origin

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// eachPiece takes letters and digits, and visits each stretch that is as long as a kept piece can be.
func eachPiece(text string, visit func(piece string, offset int)) {
	for at := range len(text) {
		for end := at + shortest; end <= min(len(text), at+window); end++ {
			visit(text[at:end], at)
		}
	}
}

var date = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

// ids returns the words that have a digit or an @. Dates are left out, since every server returns the same ones.
func ids(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return isSeparator(r) && !strings.ContainsRune("_.@+-", r) }) {
		if len(word) >= shortest && strings.ContainsAny(word, "0123456789@") && !date.MatchString(word) {
			found = append(found, word)
		}
	}
	return found
}

// eachPieceToKeep visits the pieces to remember of a text. It cuts up the whole text, and also each
// part that a model might copy alone: an id, a line, or a phrase in quotes, such as a JSON string.
func eachPieceToKeep(text string, visit func(piece string)) {
	const shortestPhrase = 12
	parts := ids(text)
	for line := range strings.Lines(text) {
		// A line of one short word is too common to tell where it came from.
		if trimmed := strings.TrimFunc(line, isSeparator); len(trimmed) >= window || len(trimmed) >= shortestPhrase && strings.ContainsFunc(trimmed, isSeparator) {
			parts = append(parts, line)
		}
		parts = append(parts, quotedPhrases(line)...)
	}
	for _, part := range slices.Compact(append(parts, text)) {
		part = lettersAndDigits(part)
		for at := 0; at+window < len(part); at += stride {
			visit(part[at : at+window])
		}
		if len(part) >= shortest {
			visit(part[max(0, len(part)-window):])
		}
	}
}

func quotedPhrases(line string) (phrases []string) {
	for i, part := range strings.Split(line, `"`) {
		if i%2 == 1 && strings.Contains(part, " ") {
			phrases = append(phrases, part)
		}
	}
	return phrases
}
