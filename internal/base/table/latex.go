package table

import (
	"cmp"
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

const (
	rowsOnAPage = 40
	// floatsHeld is below the number of floats that LaTeX can keep waiting for a page.
	floatsHeld = 16
)

// latexTabular shrinks to the width of the page if it has to.
const latexTabular = `\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%s}
\toprule
%s\midrule
%s\bottomrule
\end{tabular}}
`

// WriteLaTeX writes tables to be input into a document that loads booktabs and graphicx.
// Each is a float, with its title as the caption. One with no rows is only its note.
func WriteLaTeX(w io.Writer, tables ...Table) error {
	var out strings.Builder
	out.WriteString("% Needs \\usepackage{booktabs,graphicx}.\n")
	floats, used := 0, map[string]bool{}
	for _, t := range tables {
		if len(t.Rows) == 0 && t.Note != "" {
			out.WriteString("\n" + latexNote(t.Note))
		}
		for _, body := range latexFloats(t, freeLabel(t, used)) {
			out.WriteString("\n\\begin{table}[htbp]\n\\centering\n" + body + "\\end{table}\n")
			floats++
			if floats%floatsHeld == 0 {
				out.WriteString("\\clearpage\n")
			}
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// latexFloats returns the content of a float for each page of a table. They share one number.
func latexFloats(t Table, label string) (bodies []string) {
	row := func(cells []string) string { return strings.Join(cells, " & ") + " \\\\\n" }
	for t.Rows = range slices.Chunk(t.Rows, rowsOnAPage) {
		caption := ""
		switch {
		case t.Title == "":
		case len(bodies) == 0:
			caption = fmt.Sprintf("\\caption{%s}\n\\label{%s}\n", escapeLaTeX(t.Title), label)
		default:
			caption = fmt.Sprintf("\\addtocounter{table}{-1}\n\\caption[]{%s (continued)}\n", escapeLaTeX(t.Title))
		}
		bodies = append(bodies, caption+fmt.Sprintf(latexTabular, strings.Join(alignments(t, "l", "r"), ""), row(each(t.Header, escapeLaTeXCell)), t.body(row, escapeLaTeXCell)))
	}
	if len(bodies) > 0 && t.Note != "" {
		bodies[len(bodies)-1] += "\\par\\smallskip\n" + latexNote(t.Note)
	}
	return bodies
}

func latexNote(note string) string { return "{\\small\\raggedright " + escapeLaTeX(note) + "\\par}\n" }

// freeLabel returns a table's label, with a number if another has it already.
func freeLabel(t Table, used map[string]bool) string {
	wanted := "tab:" + Slug(cmp.Or(t.Label, t.Title))
	label := wanted
	for n := 2; used[label]; n++ {
		label = wanted + "-" + strconv.Itoa(n)
	}
	used[label] = true
	return label
}
