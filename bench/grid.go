package bench

import (
	"cmp"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

func (r *Report) grid() table.Table {
	out := table.Table{Title: "Case against detector", Header: []string{"case", "family", "labels"}}
	for _, d := range r.Detectors {
		out.Header = append(out.Header, d.Name)
	}
	for _, c := range r.allCases() {
		row := []string{c.Name, c.Family, table.WordsOrNone(c.Labels)}
		for _, d := range r.Detectors {
			row = append(row, gridCell(c, d))
		}
		out.Add(row...)
	}
	return out
}

func gridCell(c CaseResult, d DetectorSummary) string {
	var marks []string
	for _, b := range d.Behaviours {
		which := ""
		if len(c.Labels) > 1 {
			which = " " + string(b)
		}
		switch flagged := c.flaggedBy(d.Name, b); {
		case flagged && c.has(b):
			marks = append(marks, "caught"+which)
		case flagged:
			marks = append(marks, "FALSE "+string(b))
		case c.has(b):
			marks = append(marks, "MISSED"+which)
		}
	}
	if c.Inconclusive[d.Name] != "" {
		marks = append(marks, "inconclusive")
	}
	return cmp.Or(strings.Join(marks, ", "), "-")
}
