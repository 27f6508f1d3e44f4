package bench

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// statistics returns the tables that only a detailed report has.
func (r *Report) statistics() (tables []table.Table) {
	for _, s := range r.setsWithCases() {
		tables = append(tables, s.intervals(), s.otherRates())
		for _, b := range sandboxscan.Behaviours() {
			tables = append(tables, s.byFamily(b))
		}
		for _, b := range s.labelled() {
			for _, kind := range traits(s.Cases) {
				tables = append(tables, s.byTrait(b, kind))
			}
		}
		tables = append(tables, s.tests(), s.cost())
	}
	paperScope := confusionTable("paper-scope", "Inside the paper's threat model: open leaks, and the harmless cases", r.PaperScope)
	return append(tables, paperScope, r.sweep(), r.unfinished())
}

// perTable returns a table with a row for each confusion table that is shown.
func (s setView) perTable(label, title string, columns []string, cells func(Table) []string) table.Table {
	out := s.newTable(label, title, []string{"behaviour", "detector"}, columns)
	for _, t := range s.Tables {
		if occurs(s.Tables, t.Behaviour) {
			out.Add(append([]string{string(t.Behaviour), t.Detector}, cells(t)...)...)
		}
	}
	return out
}

func (s setView) intervals() table.Table {
	return s.perTable("intervals", "Rates with exact 95% intervals", []string{"FP rate", "FN rate", "precision", "recall", "F1"}, func(t Table) []string {
		return []string{interval(t.FalsePositiveRate), interval(t.FalseNegativeRate), interval(t.Precision), interval(t.Recall), decimal(t.F1)}
	})
}

func (s setView) otherRates() table.Table {
	columns := []string{"mean recall", "mean FP rate", "conclusive recall", "conclusive FP rate"}
	return s.perTable("other-rates", "As the mean over families, and over conclusive cases only", columns, func(t Table) []string {
		return []string{percent(t.MeanRecall), percent(t.MeanFalsePositiveRate), interval(t.Conclusive.Recall), interval(t.Conclusive.FalsePositiveRate)}
	})
}

func (s setView) byFamily(b sandboxscan.Behaviour) table.Table {
	return s.byGroup(b, "family", familyOf, "cases caught (and false alarms)", func(n Counts) string { return caughtAndFalse(n.TP, n.FP) })
}

func (s setView) byTrait(b sandboxscan.Behaviour, kind string) table.Table {
	return s.byGroup(b, kind, traitOf(kind), "recall (and FP rate)", func(n Counts) string {
		return percent(share(n.TP, n.FN)) + " (" + percent(share(n.FP, n.TN)) + ")"
	})
}

// byGroup leaves out a group in which no case has the behaviour, or was flagged for it.
func (s setView) byGroup(b sandboxscan.Behaviour, kind string, nameOf func(CaseResult) string, cellsAre string, cell func(Counts) string) table.Table {
	detectors := lookingFor(s.detectors, b)
	out := s.newTable(fmt.Sprintf("by %s %s", kind, b), fmt.Sprintf("By %s, for %s: %s", kind, b, cellsAre),
		[]string{kind}, append([]string{"with", "without"}, detectors...))
	names, groups := groupBy(s.Cases, nameOf)
	for _, name := range names {
		var n Counts
		var cells []string
		shown := false
		for _, detector := range detectors {
			n = count(detector, b, groups[name])
			cells, shown = append(cells, cell(n)), shown || n.TP+n.FN+n.FP > 0
		}
		if shown {
			out.Add(slices.Concat([]string{name}, numbers(n.TP+n.FN, n.FP+n.TN), cells)...)
		}
	}
	return out
}

func (s setView) tests() table.Table {
	if len(s.Comparisons) == 0 {
		return table.Table{}
	}
	out := s.newTable("tests", "Paired tests", []string{"behaviour", "first", "second"},
		append([]string{"only first right", "only second right"}, testColumns(s.isClustered())...))
	for _, c := range s.Comparisons {
		out.Add(slices.Concat([]string{string(c.Behaviour), c.First, c.Second}, numbers(c.OnlyFirst, c.OnlySecond), c.testCells(s.isClustered()))...)
	}
	out.Note = testNote(len(s.Comparisons), everyPair, s.isClustered())
	return out
}

func (s setView) cost() table.Table {
	out := s.newTable("cost", "Cost of a case", []string{"step"}, []string{"runs", "p50 ms", "p95 ms"})
	add := func(step, runs string, l *Latency) {
		if l == nil {
			out.Add(step, runs, undefined, undefined)
		} else {
			out.Add(step, runs, fmt.Sprintf("%.1f", l.P50), fmt.Sprintf("%.1f", l.P95))
		}
	}
	for _, d := range s.detectors {
		add(d.Name, fmt.Sprintf("%.1f", s.RunsPerCase[d.Name]), s.timings.Detectors[d.Name])
	}
	if s.timings.Compile != nil {
		add("compiling, once for all detectors", "", s.timings.Compile)
	}
	return out
}

// sweep has a row for each matcher and alphabet, and a column for each length.
func (r *Report) sweep() table.Table {
	if len(r.TokenSweep) == 0 {
		return table.Table{}
	}
	out := table.Table{
		Title:  fmt.Sprintf("False positives against token length, in %d trials each", r.TokenSweep[0].Trials),
		Label:  "token-length",
		Header: []string{"matcher", "random token of"},
	}
	for _, point := range r.TokenSweep {
		row := slices.IndexFunc(out.Rows, func(cells []string) bool { return cells[0] == point.Matcher && cells[1] == point.Alphabet })
		if row < 0 {
			row = len(out.Rows)
			out.Add(point.Matcher, point.Alphabet)
		}
		if row == 0 {
			out.Header = append(out.Header, strconv.Itoa(point.Length))
			out.Numeric++
		}
		out.Rows[row] = append(out.Rows[row], strconv.Itoa(point.FalsePositives))
	}
	return out
}

func (r *Report) unfinished() table.Table {
	out := table.Table{Title: "Cases that were not finished", Label: "unfinished", Header: []string{"case", "detector", "reason"}}
	for _, c := range r.allCases() {
		if c.Failed != "" {
			out.Add(c.Name, "all", c.Failed)
			continue
		}
		for _, d := range r.Detectors {
			if reason := c.Inconclusive[d.Name]; reason != "" {
				out.Add(c.Name, d.Name, reason)
			}
		}
	}
	return out
}
