package table

import (
	"encoding/csv"
	"io"
	"regexp"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// formula matches the start of a spreadsheet formula. In many locales a semicolon starts a cell too.
var formula = regexp.MustCompile(`(^|;)([\pZ"]*[-=+@＝＋－＠])`)

// escapeCSV keeps a spreadsheet from taking text for a formula.
func escapeCSV(text string) string {
	if number.MatchString(text) {
		return text
	}
	return formula.ReplaceAllString(quote.Line(text), "$1'$2")
}

// WriteCSV writes one table's header and rows.
func WriteCSV(w io.Writer, t Table) error {
	records := [][]string{each(t.Header, escapeCSV)}
	for _, cells := range t.Rows {
		records = append(records, each(cells, escapeCSV))
	}
	return csv.NewWriter(w).WriteAll(records)
}
