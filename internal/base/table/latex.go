package table

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var latexSpecial = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	// After the \\ that ends a row, these would be read as its options.
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`,
	// A backtick would become a curly quote, or turn a ! or ? before it upside down. Under babel, " is a command.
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
	text = toASCII(text)
	if len(text) > longest {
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
			fmt.Fprintf(&out, latexTable, strings.Join(alignments(t, "l", "r"), ""), row(each(t.Header, escapeLaTeXCell)), t.body(row, escapeLaTeXCell))
		}
		if t.Note != "" {
			out.WriteString("\n{\\small\\raggedright " + escapeLaTeX(t.Note) + "\\par}\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
