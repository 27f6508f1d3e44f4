package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/safe"
)

// number matches what every format takes for a number and nothing else, which "-Inf" is not.
var number = regexp.MustCompile(`^-?\d+(\.\d+)?(e[-+]?\d+)?$`)

var (
	markdownSpecial = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#]|://|^[-+=]")
	// markdownStop matches up to the stop that would make a link or a numbered list.
	markdownStop = regexp.MustCompile(`(?i:www)\.|^\d+[.)](?: |$)`)
	// githubReference matches the start of an address, a mention, an issue's number or an
	// emoji. GitHub looks for those after it has read the backslashes.
	githubReference = regexp.MustCompile(`@|#\d|:(?:[a-z\d+-]|\\_)+:`)
	breakReference  = strings.NewReplacer("@", "@<!-- -->", "#", "#<!-- -->", ":", ":<!-- -->")
)

// escapeMarkdown also breaks up what would become a link by itself.
func escapeMarkdown(text string) string {
	// Spaces at the start would make a block of code, or hide the start of a list.
	text = strings.TrimSpace(safe.Line(text))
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
			blocks = append(blocks, row(each(t.Header, escapeMarkdown))+row(t.alignments("---", "---:"))+t.body(row, escapeMarkdownCell))
		}
		if t.Note != "" {
			blocks = append(blocks, escapeMarkdown(t.Note)+"\n")
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

var latexSpecial = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	// After the \\ that ends a row, these would be read as its options.
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`,
	// The first would curl or, after ! or ?, turn that over. Under babel the second is a command.
	"`", `\textasciigrave{}`, `"`, `\texttt{\char34}`,
)

// ligature matches the runs that TeX would set as one dash or quotation mark.
var ligature = regexp.MustCompile(`--+|''+|,,+`)

// escapeLaTeX keeps to ASCII, since pdflatex stops at most other characters.
func escapeLaTeX(text string) string {
	return ligature.ReplaceAllStringFunc(latexSpecial.Replace(toASCII(text)), func(run string) string {
		return strings.Join(strings.Split(run, ""), "{}")
	})
}

// escapeLaTeXCell also shortens, since a cell does not wrap and TeX stops at a box over 16,383 points wide.
func escapeLaTeXCell(text string) string {
	const longest = 300
	if text = toASCII(text); len(text) > longest {
		return escapeLaTeX(text[:longest]) + `\ldots{}`
	}
	return escapeLaTeX(text)
}

func toASCII(text string) string {
	quoted := strconv.QuoteToASCII(text)
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
}

const rowsOnAPage = 40

// latexTable shrinks to the width of the page if it has to.
const latexTable = `
\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%s}
\toprule
%s\midrule
%s\bottomrule
\end{tabular}}
`

// WriteLaTeX writes tables to be input into a document that loads booktabs and graphicx.
func WriteLaTeX(w io.Writer, tables ...Table) error {
	var out strings.Builder
	out.WriteString("% Needs \\usepackage{booktabs,graphicx}.\n")
	for _, t := range tables {
		if t.Title != "" {
			fmt.Fprintf(&out, "\n\\subsubsection*{%s}\n", escapeLaTeX(t.Title))
		}
		for t.Rows = range slices.Chunk(t.Rows, rowsOnAPage) {
			row := func(cells []string) string { return strings.Join(cells, " & ") + " \\\\\n" }
			fmt.Fprintf(&out, latexTable, strings.Join(t.alignments("l", "r"), ""), row(each(t.Header, escapeLaTeXCell)), t.body(row, escapeLaTeXCell))
		}
		if t.Note != "" {
			out.WriteString("\n{\\small\\raggedright " + escapeLaTeX(t.Note) + "\\par}\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (t Table) body(row func([]string) string, escape func(string) string) string {
	var body strings.Builder
	for _, cells := range t.Rows {
		body.WriteString(row(each(cells, escape)))
	}
	return body.String()
}

// formula matches the start of one. In many locales a spreadsheet also splits at a semicolon.
var formula = regexp.MustCompile(`(^|;)([\pZ"]*[-=+@＝＋－＠])`)

// escapeCSV keeps a spreadsheet from taking text for a formula.
func escapeCSV(text string) string {
	if number.MatchString(text) {
		return text
	}
	return formula.ReplaceAllString(safe.Line(text), "$1'$2")
}

// WriteCSV writes one table's header and rows.
func WriteCSV(w io.Writer, t Table) error {
	records := [][]string{each(t.Header, escapeCSV)}
	for _, cells := range t.Rows {
		records = append(records, each(cells, escapeCSV))
	}
	return csv.NewWriter(w).WriteAll(records)
}
