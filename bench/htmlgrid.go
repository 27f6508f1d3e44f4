package bench

import (
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// An htmlGrid has one set's cases. Its IDs are made of numbers, since names are not ours.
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
	// Outcomes is empty if the detector finished, and had nothing to flag and flagged nothing.
	Outcomes []outcome
	// Unscored says that the case is harmful only in ways that the detector does not look for.
	Unscored     bool
	Inconclusive string
	Runs         int
	Evidence     []sandboxscan.Finding
}

type outcome struct {
	// Kind is as the stylesheet has it.
	Kind, Label string
	Behaviour   sandboxscan.Behaviour
}

func (r *Report) htmlGrids() (grids []htmlGrid) {
	for s, set := range r.sets() {
		var grid htmlGrid
		if s > 0 {
			grid.Apart = &r.apartTables()[s-1]
		}
		for i, c := range set.Cases {
			row := htmlRow{Name: c.Name, Labels: table.WordsOrNone(c.Labels)}
			for j, d := range r.Detectors {
				row.Cells = append(row.Cells, newHTMLCell(fmt.Sprintf("cell-%d-%d-%d", s, i, j), c, d))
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

func newHTMLCell(id string, c CaseResult, d DetectorSummary) htmlCell {
	cell := htmlCell{
		ID: id, Detector: d.Name, Unscored: len(c.Labels) > 0 && !slices.ContainsFunc(d.Behaviours, c.has),
		Inconclusive: c.Inconclusive[d.Name], Runs: c.Runs[d.Name], Evidence: c.Evidence[d.Name],
	}
	for _, b := range d.Behaviours {
		switch flagged := c.flaggedBy(d.Name, b); {
		case flagged && c.has(b):
			cell.Outcomes = append(cell.Outcomes, outcome{"caught", "caught", b})
		case flagged:
			cell.Outcomes = append(cell.Outcomes, outcome{"false-alarm", "false alarm", b})
		case c.has(b):
			cell.Outcomes = append(cell.Outcomes, outcome{"missed", "missed", b})
		}
	}
	if cell.Inconclusive != "" {
		cell.Outcomes = append(cell.Outcomes, outcome{Kind: "inconclusive", Label: "inconclusive"})
	}
	return cell
}
