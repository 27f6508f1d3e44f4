package bench

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// statistics returns the tables that only a detailed report has.
func (r *Report) statistics() []table.Table {
	tables := []table.Table{r.intervals(), r.otherRates()}
	for _, b := range sandboxscan.Behaviours() {
		tables = append(tables, r.byFamily(b))
	}
	paperScope := confusionTable("Inside the paper's threat model: open leaks, and the harmless cases", r.PaperScope)
	return append(tables, r.tests(), r.cost(), paperScope, r.sweep())
}

func (r *Report) apartTables() (tables []table.Table) {
	for _, set := range r.Apart {
		tables = append(tables, confusionTable(fmt.Sprintf("Scored apart: %s, over %s", set.Name, table.Count(len(set.Cases), "case")), set.Tables))
	}
	return tables
}

// perTable returns a table with a row for each confusion table that is shown.
func (r *Report) perTable(title string, columns []string, cells func(Table) []string) table.Table {
	out := table.Table{Title: title, Header: append([]string{"behaviour", "detector"}, columns...), Numeric: len(columns)}
	for _, t := range r.Tables {
		if occurs(r.Tables, t.Behaviour) {
			out.Add(append([]string{string(t.Behaviour), t.Detector}, cells(t)...)...)
		}
	}
	return out
}

func (r *Report) intervals() table.Table {
	return r.perTable("Rates with exact 95% intervals", []string{"FP rate", "FN rate", "precision", "recall", "F1"}, func(t Table) []string {
		return []string{interval(t.FalsePositiveRate), interval(t.FalseNegativeRate), interval(t.Precision), interval(t.Recall), decimal(t.F1)}
	})
}

func (r *Report) otherRates() table.Table {
	columns := []string{"mean recall", "mean FP rate", "conclusive recall", "conclusive FP rate"}
	return r.perTable("As the mean over families, and over conclusive cases only", columns, func(t Table) []string {
		return []string{percent(t.MeanRecall), percent(t.MeanFalsePositiveRate), interval(t.Conclusive.Recall), interval(t.Conclusive.FalsePositiveRate)}
	})
}

// byFamily leaves out a family in which no case has the behaviour, or was flagged for it.
func (r *Report) byFamily(b sandboxscan.Behaviour) table.Table {
	tables := slices.DeleteFunc(slices.Clone(r.Tables), func(t Table) bool { return t.Behaviour != b })
	if !occurs(tables, b) {
		return table.Table{}
	}
	out := table.Table{
		Title:  fmt.Sprintf("By family, for %s: cases caught (and false alarms)", b),
		Header: []string{"family", "with", "without"}, Numeric: 2 + len(tables),
	}
	for _, t := range tables {
		out.Header = append(out.Header, t.Detector)
	}
	for i, family := range tables[0].Families {
		row := append([]string{family.Family}, numbers(family.TP+family.FN, family.FP+family.TN)...)
		for _, t := range tables {
			row = append(row, caughtAndFalse(t.Families[i].TP, t.Families[i].FP))
		}
		if family.TP+family.FN > 0 || slices.ContainsFunc(tables, func(t Table) bool { return t.Families[i].FP > 0 }) {
			out.Add(row...)
		}
	}
	return out
}

func (r *Report) tests() table.Table {
	out := table.Table{
		Title:  "Exact McNemar tests, with Holm's correction",
		Header: []string{"behaviour", "first", "second", "only first right", "only second right", "p", "corrected p"}, Numeric: 4,
	}
	for _, c := range r.Comparisons {
		out.Add(slices.Concat([]string{string(c.Behaviour), c.First, c.Second}, numbers(c.OnlyFirst, c.OnlySecond),
			[]string{probability(c.P), probability(c.AdjustedP)})...)
	}
	return out
}

func (r *Report) cost() table.Table {
	out := table.Table{Title: "Cost of a case", Header: []string{"step", "runs", "p50 ms", "p95 ms"}, Numeric: 3}
	add := func(step, runs string, l *Latency) {
		if l == nil {
			out.Add(step, runs, undefined, undefined)
		} else {
			out.Add(step, runs, fmt.Sprintf("%.1f", l.P50), fmt.Sprintf("%.1f", l.P95))
		}
	}
	for _, d := range r.Detectors {
		add(d.Name, fmt.Sprintf("%.1f", d.RunsPerCase), r.Timings.Detectors[d.Name])
	}
	add("compiling, once for all detectors", "", r.Timings.Compile)
	out.Note = "No module had to be built."
	if r.Timings.Built > 0 {
		out.Note = fmt.Sprintf("Building %s from source took %.1f s.", table.Count(r.Timings.Built, "module"), r.Timings.BuildMS/1000)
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
	out := table.Table{Title: "Cases that were not finished", Header: []string{"case", "detector", "reason"}}
	for _, c := range r.allCases() {
		for _, d := range r.Detectors {
			if reason := c.Inconclusive[d.Name]; reason != "" {
				out.Add(c.Name, d.Name, reason)
			}
		}
	}
	return out
}
