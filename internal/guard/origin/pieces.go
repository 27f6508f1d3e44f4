package origin

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func isNoWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func normal(text string) string {
	return strings.Map(func(r rune) rune {
		if isNoWord(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// everyPiece yields each stretch of a normal text that could have been kept, and its offset.
func everyPiece(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for at := range len(text) {
			for end := at + shortest; end <= min(len(text), at+window); end++ {
				if !yield(text[at:end], at) {
					return
				}
			}
		}
	}
}

var date = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

// ids are the words with a digit or an @. A date is none, as every server has the same ones.
func ids(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return isNoWord(r) && !strings.ContainsRune("_.@+-", r) }) {
		if len(word) >= shortest && strings.ContainsAny(word, "0123456789@") && !date.MatchString(word) {
			found = append(found, word)
		}
	}
	return found
}

func keptPieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		const shortestPhrase = 12
		parts := ids(text)
		// One plain word says too little, unless it is all that was said. A JSON string stands by itself as a line does.
		for line := range strings.Lines(text) {
			if trimmed := strings.TrimFunc(line, isNoWord); len(trimmed) >= window || len(trimmed) >= shortestPhrase && strings.ContainsFunc(trimmed, isNoWord) {
				parts = append(parts, line)
			}
			parts = append(parts, quotedPhrases(line)...)
		}
		for _, part := range slices.Compact(append(parts, text)) {
			part = normal(part)
			for at := 0; at+window < len(part); at += stride {
				if !yield(part[at : at+window]) {
					return
				}
			}
			if len(part) >= shortest && !yield(part[max(0, len(part)-window):]) {
				return
			}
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
