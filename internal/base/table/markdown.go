package table

import (
	"io"
	"regexp"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

var (
	markdownSpecial = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#]|://|^[-+=]")
	// markdownStop matches up to the full stop or bracket that would make a link or a numbered list.
	markdownStop = regexp.MustCompile(`(?i:www)\.|^\d+[.)](?: |$)`)
	// githubReference matches the start of an address, a mention, an issue's number or an
	// emoji. A backslash does not keep GitHub from linking those, but an empty comment does.
	githubReference = regexp.MustCompile(`@|#\d|:(?:[a-z\d+-]|\\_)+:`)
	breakReference  = strings.NewReplacer("@", "@<!-- -->", "#", "#<!-- -->", ":", ":<!-- -->")
)

// escapeMarkdown also breaks up what would become a link by itself.
func escapeMarkdown(text string) string {
	// Spaces at the start would make a block of code, or hide the start of a list.
	text = strings.TrimSpace(quote.Line(text))
	if number.MatchString(text) {
		return text
	}
	text = markdownSpecial.ReplaceAllString(text, `\$0`)
	text = markdownStop.ReplaceAllStringFunc(text, strings.NewReplacer(".", `\.`, ")", `\)`).Replace)
	return githubReference.ReplaceAllStringFunc(text, breakReference.Replace)
}

// escapeMarkdownCell leaves a lone dash, which starts no list in a table.
func escapeMarkdownCell(text string) string {
	if text == "-" {
		return text
	}
	return escapeMarkdown(text)
}

// WriteMarkdown writes tables as GitHub's Markdown has them.
func WriteMarkdown(w io.Writer, tables ...Table) error {
	var blocks []string
	for _, t := range tables {
		if t.Title != "" {
			blocks = append(blocks, "### "+escapeMarkdown(t.Title)+"\n")
		}
		if len(t.Rows) > 0 {
			row := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
			blocks = append(blocks, row(each(t.Header, escapeMarkdown))+row(alignments(t, "---", "---:"))+t.body(row, escapeMarkdownCell))
		}
		if t.Note != "" {
			blocks = append(blocks, escapeMarkdown(t.Note)+"\n")
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}
