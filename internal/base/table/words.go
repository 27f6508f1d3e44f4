package table

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Wrap breaks a paragraph into lines, each ending in a newline.
func Wrap(text string) string {
	const width = 100
	var out strings.Builder
	length := 0
	for word := range strings.FieldsSeq(text) {
		if length > 0 && length+1+len(word) > width {
			out.WriteByte('\n')
			length = 0
		} else if length > 0 {
			out.WriteByte(' ')
			length++
		}
		out.WriteString(word)
		length += len(word)
	}
	if length > 0 {
		out.WriteByte('\n')
	}
	return out.String()
}

// Few lists the first names, and counts the rest.
func Few(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// Count returns a number and a noun that agrees with it.
func Count(n int, noun string) string { return english.Plural(n, noun, "") }

// WordsOrNone joins words with spaces, or says "none".
func WordsOrNone[Word ~string](words []Word) string {
	if len(words) == 0 {
		return "none"
	}
	return strings.Trim(fmt.Sprint(words), "[]")
}

// And joins words as a sentence lists them.
func And(words []string) string { return english.WordSeries(words, "and") }
