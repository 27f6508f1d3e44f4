// Package table lays out tables and the words around them. A cell may hold any
// text, and stays text in every format.
package table

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// A Table has a title, rows and a note. Any of them may be missing.
type Table struct {
	Title string
	// Label names the table in LaTeX, as tab:LABEL. If it is empty, one is made from the title.
	Label  string
	Header []string
	Rows   [][]string
	// Numeric is how many columns, counted from the right, are aligned right.
	Numeric int
	Note    string
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// alignments returns left or right for each column.
func alignments[Side any](t Table, left, right Side) []Side {
	return slices.Concat(slices.Repeat([]Side{left}, len(t.Header)-t.Numeric), slices.Repeat([]Side{right}, t.Numeric))
}

// WriteText writes tables for a terminal, with a blank line between them.
func WriteText(w io.Writer, tables ...Table) error {
	var blocks []string
	for _, t := range tables {
		var out, grid strings.Builder
		if t.Title != "" {
			out.WriteString(quote.Line(t.Title) + "\n")
		}
		if err := t.render(&grid); err != nil {
			return err
		}
		for line := range strings.Lines(grid.String()) {
			out.WriteString(strings.TrimRight(line, " \n") + "\n")
		}
		blocks = append(blocks, out.String()+Wrap(quote.Line(t.Note)))
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

func (t Table) render(w io.Writer) error {
	if len(t.Rows) == 0 {
		return nil
	}
	writer := tablewriter.NewTable(w,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		})),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithAlignment(alignments(t, tw.AlignLeft, tw.AlignRight)),
		tablewriter.WithEastAsian(tw.Off), // or the layout would depend on the locale
	)
	writer.Header(each(t.Header, quote.Line))
	for _, row := range t.Rows {
		if err := writer.Append(each(row, quote.Line)); err != nil {
			return err
		}
	}
	return writer.Render()
}

func each(cells []string, change func(string) string) []string {
	changed := make([]string, len(cells))
	for i, cell := range cells {
		changed[i] = change(cell)
	}
	return changed
}

func (t Table) body(row func([]string) string, escape func(string) string) string {
	var body strings.Builder
	for _, cells := range t.Rows {
		body.WriteString(row(each(cells, escape)))
	}
	return body.String()
}

// number matches what every format takes for a number and nothing else, which "-Inf" is not.
var number = regexp.MustCompile(`^-?\d+(\.\d+)?(e[-+]?\d+)?$`)
