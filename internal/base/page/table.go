package page

import (
	"regexp"

	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

type laidOut struct {
	Header []cell
	Rows   []row
}

type row struct {
	// Continues says that the row above has the same first cell.
	Continues bool
	Cells     []cell
}

type cell struct {
	Text    string
	Numeric bool
	// Percent is the number in a cell that is a percentage, which gets a bar.
	Percent string
}

var percentage = regexp.MustCompile(`^(\d+(?:\.\d+)?)%$`)

func layOut(t table.Table) laidOut {
	cells := func(texts []string) (out []cell) {
		for i, text := range texts {
			c := cell{Text: text, Numeric: i >= len(t.Header)-t.Numeric}
			if match := percentage.FindStringSubmatch(text); match != nil && c.Numeric {
				c.Percent = match[1]
			}
			out = append(out, c)
		}
		return out
	}
	out := laidOut{Header: cells(t.Header)}
	for i, texts := range t.Rows {
		out.Rows = append(out.Rows, row{i > 0 && t.Rows[i-1][0] == texts[0], cells(texts)})
	}
	return out
}
