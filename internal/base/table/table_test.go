package table_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

func TestACellStaysTextInEveryFormat(t *testing.T) {
	hostile := table.Table{Header: []string{"name", "n"}, Numeric: 1}
	hostile.Add("=x|<b>\x1b[0m\n![](http://a.test) \\input{é}%&", "-1.5")
	var text, markdown, latex, csv strings.Builder
	if err := errors.Join(table.WriteText(&text, hostile), table.WriteMarkdown(&markdown, hostile), table.WriteLaTeX(&latex, hostile), table.WriteCSV(&csv, hostile)); err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		text.String():     `=x|<b>\x1b[0m\n![](http://a.test) \input{é}%&  -1.5`,
		markdown.String(): `| \=x\|\<b\>\\x1b\[0m\\n!\[\](http\://a.test) \\input{é}%\& | -1.5 |`,
		latex.String():    `=x\textbar{}\textless{}b\textgreater{}\textbackslash{}x1b{[}0m\textbackslash{}n!{[}{]}(http://a.test) \textbackslash{}input\{\textbackslash{}u00e9\}\%\& & -1.5 \\`,
		csv.String():      `'=x|<b>\x1b[0m\n![](http://a.test) \input{é}%&,-1.5`,
	} {
		if !strings.Contains(got, want+"\n") {
			t.Errorf("got\n%s\nwant a line with\n%s", got, want)
		}
	}
}

func TestLaTeXTablesHaveCaptionsAndDistinctLabels(t *testing.T) {
	titled, labelled := oneCell("a"), oneCell("b")
	titled.Title, titled.Note = `100% of \it}`, "A note."
	labelled.Title, labelled.Label, labelled.Rows = "Over 41 cases", "cases", slices.Repeat(labelled.Rows, 41)
	var out strings.Builder
	if err := table.WriteLaTeX(&out, titled, titled, labelled); err != nil {
		t.Fatal(err)
	}
	for want, times := range map[string]int{
		`\caption{100\% of \textbackslash{}it\}}`: 2, `\label{tab:100-of-it}`: 1, `\label{tab:100-of-it-2}`: 1, "A note.\\par}\n\\end{table}": 2,
		`\label{tab:cases}`: 1, `\caption[]{Over 41 cases (continued)}`: 1, `\begin{table}`: 4,
	} {
		if got := strings.Count(out.String(), want); got != times {
			t.Errorf("%s is there %d times, want %d:\n%s", want, got, times, out.String())
		}
	}
}
