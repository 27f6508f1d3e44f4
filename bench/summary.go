package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// headline returns the tables with which every report begins.
func (r *Report) headline() []table.Table {
	confusion := confusionTable("Confusion tables, over "+table.Count(len(r.Cases), "case"), r.Tables)
	tables := []table.Table{confusion, r.staticBesideDynamic()}
	if !r.isSmall() && len(r.Cases) > 0 {
		tables = append(tables, r.failures())
	}
	return tables
}

// confusionTable leaves out behaviours that no case has and no detector flagged,
// unless that would leave nothing to show.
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

func (r *Report) staticBesideDynamic() table.Table {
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
		right, wrong := o.Caught, o.FalseAlarms
		out.Add(string(o.Behaviour), caughtAndFalse(len(right.Both), len(wrong.Both)), caughtAndFalse(len(right.OnlyStatic), len(wrong.OnlyStatic)),
			caughtAndFalse(len(right.OnlyDynamic), len(wrong.OnlyDynamic)), strconv.Itoa(len(right.Neither)))
		if r.isSmall() && len(right.OnlyStatic) > 0 {
			notes = append(notes, "Only static caught "+strings.Join(right.OnlyStatic, ", ")+".")
		}
		if r.isSmall() && len(right.OnlyDynamic) > 0 {
			notes = append(notes, "Only dynamic caught "+strings.Join(right.OnlyDynamic, ", ")+".")
		}
		notes = append(notes, r.whichIsBetter(o.Behaviour))
	}
	out.Note = strings.Join(notes, " ")
	return out
}

// whichIsBetter says whether the best static and the best dynamic detector differ significantly.
func (r *Report) whichIsBetter(b sandboxscan.Behaviour) string {
	const significant = 0.05
	static, dynamic := r.best(b, sandboxscan.Static), r.best(b, sandboxscan.Dynamic)
	c := r.Comparisons[slices.IndexFunc(r.Comparisons, func(c Comparison) bool {
		pair := []string{c.First, c.Second}
		return c.Behaviour == b && slices.Contains(pair, static) && slices.Contains(pair, dynamic)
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
func (r *Report) best(b sandboxscan.Behaviour, approach sandboxscan.Approach) string {
	timesRight := func(detector string) int {
		n := count(detector, b, r.Cases)
		return n.TP + n.TN
	}
	return slices.MaxFunc(r.lookingFor(b, approach), func(x, y string) int { return timesRight(x) - timesRight(y) })
}

func (r *Report) failures() table.Table {
	out := table.Table{Title: "Where each fails: the families with the most errors", Header: []string{"detector", "misses", "false alarms"}}
	for _, d := range r.Detectors {
		out.Add(d.Name, r.worstFamilies(d, missed), r.worstFamilies(d, falseAlarm))
	}
	return out
}

// worstFamilies lists the families in which a detector most often made one kind of mistake.
func (r *Report) worstFamilies(d DetectorSummary, mistake grade) string {
	const shown = 3
	times := map[string]int{}
	for _, c := range r.Cases {
		for _, b := range sandboxscan.Behaviours() {
			if slices.Contains(d.Behaviours, b) && c.grade(d.Name, b) == mistake {
				times[c.Family]++
			}
		}
	}
	families := slices.SortedFunc(maps.Keys(times), func(a, b string) int { return cmp.Or(times[b]-times[a], strings.Compare(a, b)) })
	var worst []string
	for _, family := range families[:min(shown, len(families))] {
		worst = append(worst, fmt.Sprintf("%s %d", family, times[family]))
	}
	return cmp.Or(strings.Join(worst, ", "), "none")
}
