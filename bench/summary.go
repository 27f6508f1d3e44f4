package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

func (r *Report) confusion() table.Table {
	title := "Confusion tables, over " + table.Count(len(r.Cases), "case")
	return confusionTable(title, r.Tables)
}

// confusionTable leaves out behaviours that no case has and no detector flagged.
func confusionTable(title string, tables []Table) table.Table {
	out := table.Table{
		Title:   title,
		Header:  []string{"behaviour", "detector", "TP", "FP", "FN", "TN", "inconcl.", "FP rate", "FN rate", "precision", "recall", "MCC"},
		Numeric: 10,
	}
	allQuiet := !slices.ContainsFunc(tables, func(t Table) bool { return occurs(tables, t.Behaviour) })
	for _, t := range tables {
		if occurs(tables, t.Behaviour) || allQuiet && t.TN > 0 {
			out.Add(slices.Concat([]string{string(t.Behaviour), t.Detector}, numbers(t.TP, t.FP, t.FN, t.TN, t.Inconclusive),
				[]string{rate(t.FalsePositiveRate), rate(t.FalseNegativeRate), rate(t.Precision), rate(t.Recall), decimal(t.MCC)})...)
		}
	}
	return out
}

func (r *Report) staticBesideDynamic(withNames bool) table.Table {
	out := table.Table{
		Title:   "Static beside dynamic: cases caught (and false alarms)",
		Header:  []string{"behaviour", "by both", "only static", "only dynamic", "by neither"},
		Numeric: 4,
	}
	var notes []string
	for _, o := range r.Approaches {
		if !occurs(r.Tables, o.Behaviour) {
			continue
		}
		cell := func(caught, falseAlarms []string) string {
			return fmt.Sprintf("%d (%d)", len(caught), len(falseAlarms))
		}
		out.Add(string(o.Behaviour), cell(o.Caught.Both, o.FalseAlarms.Both), cell(o.Caught.OnlyStatic, o.FalseAlarms.OnlyStatic),
			cell(o.Caught.OnlyDynamic, o.FalseAlarms.OnlyDynamic), strconv.Itoa(len(o.Caught.Neither)))
		if withNames && len(o.Caught.OnlyStatic) > 0 {
			notes = append(notes, "Only static caught "+strings.Join(o.Caught.OnlyStatic, ", ")+".")
		}
		if withNames && len(o.Caught.OnlyDynamic) > 0 {
			notes = append(notes, "Only dynamic caught "+strings.Join(o.Caught.OnlyDynamic, ", ")+".")
		}
		notes = append(notes, r.whichIsBetter(o.Behaviour))
	}
	out.Note = strings.Join(notes, " ")
	return out
}

// whichIsBetter sets the best detector of each approach against the other's.
func (r *Report) whichIsBetter(b sandboxscan.Behaviour) string {
	const significant = 0.05
	static, dynamic := r.best(b, sandboxscan.Static), r.best(b, sandboxscan.Dynamic)
	c := r.Comparisons[slices.IndexFunc(r.Comparisons, func(c Comparison) bool {
		return c.Behaviour == b && (c.First == static && c.Second == dynamic || c.First == dynamic && c.Second == static)
	})]
	if c.OnlySecond > c.OnlyFirst {
		c.First, c.Second = c.Second, c.First
	}
	if c.AdjustedP < significant {
		return fmt.Sprintf("For %s, %s is right more often than %s (p = %s).", b, c.First, c.Second, probability(c.AdjustedP))
	}
	return fmt.Sprintf("For %s, these cases do not tell %s from %s (p = %s).", b, c.First, c.Second, probability(c.AdjustedP))
}

// best returns the approach's detector that is right most often, which is what McNemar's test compares.
func (r *Report) best(b sandboxscan.Behaviour, approach sandboxscan.Approach) (name string) {
	most := -1
	for _, d := range r.lookingFor(b) {
		if n := count(d.Name, b, r.Cases); d.Approach == approach && n.TP+n.TN > most {
			name, most = d.Name, n.TP+n.TN
		}
	}
	return name
}

func (r *Report) failures() table.Table {
	out := table.Table{Title: "Where each fails: the families with the most errors", Header: []string{"detector", "misses", "false alarms"}}
	for _, d := range r.Detectors {
		misses, falseAlarms := map[string]int{}, map[string]int{}
		for _, t := range r.Tables {
			for _, f := range t.Families {
				if t.Detector == d.Name {
					misses[f.Family] += f.FN
					falseAlarms[f.Family] += f.FP
				}
			}
		}
		if len(r.Cases) > 0 {
			out.Add(d.Name, worst(misses), worst(falseAlarms))
		}
	}
	return out
}

func worst(errorsByFamily map[string]int) string {
	const shown = 3
	var families []string
	for family, n := range errorsByFamily {
		if n > 0 {
			families = append(families, family)
		}
	}
	slices.SortFunc(families, func(a, b string) int { return cmp.Or(errorsByFamily[b]-errorsByFamily[a], strings.Compare(a, b)) })
	families = families[:min(shown, len(families))]
	for i, family := range families {
		families[i] = fmt.Sprintf("%s %d", family, errorsByFamily[family])
	}
	return cmp.Or(strings.Join(families, ", "), "none")
}
