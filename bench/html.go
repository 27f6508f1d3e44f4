package bench

import (
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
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

// An htmlGrid has one set's cases, grouped by family. The IDs of its elements
// are made of numbers, since a user's names could hold anything.
type htmlGrid struct {
	// Apart is the confusion table of a set that is scored apart.
	Apart    *table.Table
	Families []htmlFamily
}

type htmlFamily struct {
	ID, Name string
	Rows     []htmlRow
}

type htmlRow struct {
	Name, Labels string
	Cells        []htmlCell
}

type htmlCell struct {
	ID, Detector string
	Marks        []mark
	// Unscored says that the case is harmful only in ways that the detector does not look for.
	Unscored     bool
	Inconclusive string
	Runs         int
	Evidence     []sandboxscan.Finding
}

func (m mark) Label() string { return strings.ReplaceAll(string(m.Grade), "-", " ") }

func (r *Report) writeHTML(w io.Writer) error {
	headline := withoutEmpty(r.headline(false))
	isInHeadline := func(t table.Table) bool {
		return slices.ContainsFunc(headline, func(shown table.Table) bool { return shown.Title == t.Title })
	}
	p := benchPage{
		Cases: len(r.allCases()), Detectors: r.Detectors, Headline: headline, Grids: r.htmlGrids(),
		Folded: withoutEmpty(append(slices.DeleteFunc(r.headline(true), isInHeadline), r.statistics()...)),
		Notes:  append(r.detectorNotes(true), r.footnote()),
	}
	if r.Guard != nil {
		p.Guard = new(r.Guard.table(true))
	}
	return page.Write(w, benchTemplates, p)
}

func (r *Report) htmlGrids() (grids []htmlGrid) {
	for s, set := range r.sets() {
		var grid htmlGrid
		if s > 0 {
			grid.Apart = new(set.confusion())
		}
		for i, c := range set.Cases {
			row := htmlRow{Name: c.Name, Labels: table.WordsOrNone(c.Labels)}
			for j, d := range r.Detectors {
				row.Cells = append(row.Cells, htmlCell{
					ID: fmt.Sprintf("cell-%d-%d-%d", s, i, j), Detector: d.Name, Marks: c.marks(d),
					Unscored:     len(c.Labels) > 0 && !slices.ContainsFunc(d.Behaviours, c.has),
					Inconclusive: c.Inconclusive[d.Name], Runs: c.Runs[d.Name], Evidence: c.Evidence[d.Name],
				})
			}
			f := slices.IndexFunc(grid.Families, func(f htmlFamily) bool { return f.Name == c.Family })
			if f < 0 {
				f = len(grid.Families)
				grid.Families = append(grid.Families, htmlFamily{ID: fmt.Sprintf("family-%d-%d", s, f), Name: c.Family})
			}
			grid.Families[f].Rows = append(grid.Families[f].Rows, row)
		}
		if len(set.Cases) > 0 {
			grids = append(grids, grid)
		}
	}
	return grids
}
