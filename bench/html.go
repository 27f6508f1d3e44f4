package bench

import (
	_ "embed"
	"io"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/base/page"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

//go:embed bench.html
var benchTemplates string

type benchPage struct {
	Cases     int
	Detectors []DetectorSummary
	Headline  []table.Table
	Grids     []htmlGrid
	Guard     *table.Table
	// Folded are the other tables of the detailed report.
	Folded []table.Table
	Notes  []string
}

func (r *Report) writeHTML(w io.Writer) error {
	p := benchPage{Cases: len(r.allCases()), Detectors: r.Detectors, Grids: r.htmlGrids()}
	placed := []string{r.grid().Title}
	for _, t := range r.apartTables() {
		placed = append(placed, t.Title)
	}
	if r.Guard != nil {
		p.Guard = new(r.Guard.table(true))
		placed = append(placed, p.Guard.Title)
	}
	summary := r.layOut(false)
	for _, t := range r.layOut(true) {
		switch {
		case slices.Contains(placed, t.Title):
		case t.Title == "":
			p.Notes = append(p.Notes, t.Note)
		case slices.ContainsFunc(summary, func(s table.Table) bool { return s.Title == t.Title }):
			p.Headline = append(p.Headline, t)
		default:
			p.Folded = append(p.Folded, t)
		}
	}
	return page.Write(w, benchTemplates, p)
}
