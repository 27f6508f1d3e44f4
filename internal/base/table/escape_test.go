package table_test

import (
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

func written(t *testing.T, write func(io.Writer, ...table.Table) error, in table.Table) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, in); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func oneCell(text string) table.Table {
	return table.Table{Header: []string{"name"}, Rows: [][]string{{text}}}
}

func everywhere(text string) table.Table {
	return table.Table{Title: text, Header: []string{text}, Rows: [][]string{{text}}, Note: text}
}

func TestMarkdownRendersAsTheTextItself(t *testing.T) {
	ours := regexp.MustCompile(`</?(h3|p|table|thead|tbody|tr|th|td)>|<!--.*?-->`)
	for _, text := range []string{
		"1. one", "2) two", "3.", "    code", " - item", "-", "+", "---", "===", "# title #", "> quote", "```", "~~gone~~",
		"[a](javascript:b)", "![a](//a.test)", "[a]: //a.test", "<img src=a>", "&lt;", `a\|b`, `a\`, "*a* _b_ $c$",
		"https://a.test", "WWW.a.test", "me@a.test", "#12", ":a_b:", "a\n\n# b", "\u202e\x1b[2J\xff",
	} {
		var rendered strings.Builder
		source := written(t, table.WriteMarkdown, everywhere(text))
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(source), &rendered); err != nil {
			t.Fatal(err)
		}
		got := ours.ReplaceAllString(rendered.String(), "")
		if strings.Contains(got, "<") || strings.Count(html.UnescapeString(got), strings.TrimSpace(quote.Line(text))+"\n") != 4 {
			t.Errorf("%q is rendered as\n%s", text, rendered.String())
		}
	}
}

func TestWhatAReaderWouldActOnIsBrokenUp(t *testing.T) {
	csv := func(w io.Writer, tables ...table.Table) error { return table.WriteCSV(w, tables[0]) }
	for _, c := range []struct {
		write      func(io.Writer, ...table.Table) error
		text, want string
	}{
		{table.WriteMarkdown, "me@a.test", "| me@<!-- -->a.test |"},
		{table.WriteMarkdown, "#12", `| \#<!-- -->12 |`},
		{table.WriteMarkdown, ":octocat:", "| :<!-- -->octocat:<!-- --> |"},
		{table.WriteMarkdown, "1.5e-07", "| 1.5e-07 |"},
		{table.WriteLaTeX, "--a---b''", `-{}-a-{}-{}-b'{}' \\`},
		{table.WriteLaTeX, "!`\"a", `!\textasciigrave{}\texttt{\char34}a \\`},
		{table.WriteLaTeX, "^^5c", `\textasciicircum{}\textasciicircum{}5c \\`},
		{table.WriteLaTeX, strings.Repeat("W", 5000), strings.Repeat("W", 300) + `\ldots{} \\`},
		{csv, "-Inf", "'-Inf"},
		{csv, "-0.25", "-0.25"},
		{csv, "\u00a0@A1", "'\u00a0@A1"},
		{csv, "＝A1", "'＝A1"},
		{csv, "\t=A1", `\t=A1`},
		{csv, "a;=A1; +A2", "a;'=A1;' +A2"},
	} {
		if got := written(t, c.write, oneCell(c.text)); !strings.Contains(got, "\n"+c.want+"\n") {
			t.Errorf("%.40q is written as\n%s\nwant the line %s", c.text, got, c.want)
		}
	}
}

func TestATerminalGetsNoControls(t *testing.T) {
	got := written(t, table.WriteText, everywhere("\x1b]8;;a\a\r\n\u009b\u202e"))
	if strings.Count(got, `\x1b]8;;a\a\r\n\u009b\u202e`) != 4 {
		t.Errorf("got %q", got)
	}
}
