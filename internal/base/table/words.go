package table

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// fullLine matches as many words as fit 100 columns, or one longer word.
var fullLine = regexp.MustCompile(`(.{1,100}|\S+)(?: |$)`)

// Wrap breaks a paragraph into lines, each ending in a newline.
func Wrap(text string) string {
	return fullLine.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1\n")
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

var notInASlug = regexp.MustCompile(`[^a-z0-9]+`)

// Slug keeps a text's letters and digits, with hyphens between them, for a label or a file's name.
func Slug(text string) string {
	return strings.Trim(notInASlug.ReplaceAllString(strings.ToLower(text), "-"), "-")
}
