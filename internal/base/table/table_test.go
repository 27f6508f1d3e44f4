package table_test

import (
	"errors"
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
