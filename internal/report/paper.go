package report

import (
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/research/paper"
)

// Paper returns each of the paper's tables, expected beside measured.
func Paper(r *paper.Report) []table.Table {
	var tables []table.Table
	var rows []paper.Row
	for _, experiment := range r.Experiments {
		tables = append(tables, experimentTable(experiment))
		rows = append(rows, experiment.Rows...)
		for _, left := range experiment.NotRun {
			tables = append(tables, table.Table{Note: left.Language + " was not run: " + left.Reason + "."})
		}
	}
	matching := keep(rows, func(row paper.Row) bool { return row.Matches })
	total := table.Table{Title: fmt.Sprintf("%d of %d rows match.", len(matching), len(rows)), Note: r.Provenance}
	return append(tables, total)
}

func experimentTable(experiment paper.Table) table.Table {
	var columns []string
	for _, row := range experiment.Rows {
		for _, figure := range row.Figures {
			if !slices.Contains(columns, figure.Name) {
				columns = append(columns, figure.Name)
			}
		}
	}
	t := table.Table{
		Title:  experiment.Title + " (expected / measured)",
		Label:  "paper-" + experiment.Name,
		Header: slices.Concat([]string{"row"}, columns, []string{"result"}),
	}
	for _, row := range experiment.Rows {
		cells := make([]string, len(columns))
		for _, figure := range row.Figures {
			cells[slices.Index(columns, figure.Name)] = figure.Expected + " / " + figure.Measured
		}
		t.Add(slices.Concat([]string{row.Name}, cells, []string{rowResult(row)})...)
	}
	return t
}

func rowResult(row paper.Row) string {
	switch {
	case row.Matches:
		return "matches"
	case !row.End.OK():
		return "DIFFERS: the tool " + row.End.String()
	}
	return "DIFFERS"
}
