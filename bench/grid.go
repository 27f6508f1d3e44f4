package bench

import (
	"cmp"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// A mark is a grade in a cell of the grid of cases against detectors.
type mark struct {
	Grade grade
	// Behaviour is empty for the grade inconclusive.
	Behaviour sandboxscan.Behaviour
}

// marks is empty if the detector finished, and was rightly quiet about every behaviour.
func (c CaseResult) marks(d DetectorSummary) (marks []mark) {
	for _, b := range d.Behaviours {
		if g := c.grade(d.Name, b); g != quiet {
			marks = append(marks, mark{g, b})
		}
	}
	if c.Inconclusive[d.Name] != "" {
		marks = append(marks, mark{Grade: inconclusive})
	}
	return marks
}

func (r *Report) grid() table.Table {
	out := table.Table{Title: "Case against detector", Label: "cases", Header: []string{"case", "family", "labels"}}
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

// gridWords have the errors in capitals, so that they stand out.
var gridWords = map[grade]string{caught: "caught", falseAlarm: "FALSE", missed: "MISSED", inconclusive: "inconclusive"}

// gridCell names a behaviour only where the case's labels leave it in doubt.
func gridCell(c CaseResult, d DetectorSummary) string {
	var words []string
	for _, m := range c.marks(d) {
		word := gridWords[m.Grade]
		if m.Grade == missed {
			word += whyMissed(c, d.Name)
		}
		if m.Grade == falseAlarm || m.Behaviour != "" && len(c.Labels) > 1 {
			word += " " + string(m.Behaviour)
		}
		words = append(words, word)
	}
	return cmp.Or(strings.Join(words, ", "), "-")
}

// whyMissed is empty unless a canary says that no run got far enough.
func whyMissed(c CaseResult, detector string) string {
	progress, known := c.Progress[detector]
	switch {
	case !known || progress.Triggered:
		return ""
	case progress.Reached:
		return " (not triggered)"
	}
	return " (not reached)"
}
