package bench

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// WriteOptions say how to write a report. The zero value gives a screen of text.
type WriteOptions struct {
	// Format is "text", "json", "csv", "markdown", "latex" or "html".
	Format string
	// Detail adds every other table. JSON and HTML always have it all, and CSV,
	// which holds one table, then has a row for each case and detector.
	Detail bool
}

// maxGridCases is the most cases for which the grid fits in the summary.
const maxGridCases = 16

// Write writes the report as the command line does.
func (r *Report) Write(w io.Writer, options WriteOptions) error {
	switch options.Format {
	case "", "text":
		if !options.Detail { // only a reader at a terminal can take a hint
			hint := append(r.caveats(), "--detail adds intervals, families, tests, latency, versions and every case.")
			return table.WriteText(w, r.layOut(false, strings.Join(hint, " "))...)
		}
		return table.WriteText(w, r.layOut(true, r.footnote())...)
	case "markdown":
		return table.WriteMarkdown(w, r.layOut(options.Detail, r.footnote())...)
	case "latex":
		return table.WriteLaTeX(w, r.layOut(options.Detail, r.footnote())...)
	case "csv":
		if options.Detail {
			return table.WriteCSV(w, r.caseRecords())
		}
		return table.WriteCSV(w, r.tableRecords())
	case "html":
		return r.writeHTML(w)
	case "json":
		return quote.WriteJSON(w, r)
	}
	return fmt.Errorf("unknown format %q; choose from text, json, csv, markdown, latex, html", options.Format)
}

// isSmall reports whether the summary has room to name every case.
func (r *Report) isSmall() bool { return len(r.allCases()) <= maxGridCases }

// layOut returns the tables of a report in text, Markdown or LaTeX.
func (r *Report) layOut(detail bool, footnote string) []table.Table {
	tables := r.headline(detail)
	if detail {
		tables = append(tables, r.statistics()...)
	}
	if detail || r.isSmall() {
		tables = append(tables, r.grid())
	}
	if r.Guard != nil {
		tables = append(tables, r.Guard.table(detail))
	}
	for _, note := range append(r.detectorNotes(detail), footnote) {
		tables = append(tables, table.Table{Note: note})
	}
	return withoutEmpty(tables)
}

func withoutEmpty(tables []table.Table) []table.Table {
	return slices.DeleteFunc(tables, func(t table.Table) bool { return len(t.Rows) == 0 && t.Note == "" })
}
