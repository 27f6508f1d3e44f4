package rules

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Member is an entry of members.txt.
type Member struct {
	Kind, Type string
	// Name is nil for a kind that no name suggests.
	Name    *regexp.Regexp
	Samples []string
}

// Members returns the entries of members.txt. The caller must not change them.
var Members = table("members.txt", func(row []string) Member {
	return Member{row[0], row[1], patternOrNil(row[2]), strings.Fields(row[3])}
})

// A Document is an entry of documents.txt.
type Document struct {
	MediaType string
	// Path is nil for a document that no path suggests.
	Path *regexp.Regexp
	Body string
}

// Documents returns the entries of documents.txt. The caller must not change them.
var Documents = table("documents.txt", func(row []string) Document {
	return Document{row[0], patternOrNil(row[1]), must(strconv.Unquote(row[2]))}
})

func patternOrNil(column string) *regexp.Regexp {
	if column == "-" {
		return nil
	}
	return regexp.MustCompile(column)
}

var answersByKind = wordsByKind("answers.txt")

// IsAnswer reports whether answers.txt has a word under that kind.
func IsAnswer(kind, word string) bool {
	return slices.Contains(answersByKind()[kind], strings.ToLower(word))
}
