package bench

import (
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/research/stats"
)

// A Comparison is an exact McNemar test of whether two detectors are right equally often.
type Comparison struct {
	Behaviour sandboxscan.Behaviour `json:"behaviour"`
	// First and Second are the names of the detectors.
	First  string `json:"first"`
	Second string `json:"second"`
	// OnlyFirst and OnlySecond count the cases that just that detector got right.
	OnlyFirst  int `json:"only_first"`
	OnlySecond int `json:"only_second"`
	// P is two-sided.
	P float64 `json:"p"`
	// AdjustedP has Holm's correction for all the comparisons in the report.
	AdjustedP float64 `json:"adjusted_p"`
}

// An Overlap sets the static detectors, taken together, beside the dynamic
// ones. It lists cases by name.
type Overlap struct {
	Behaviour sandboxscan.Behaviour `json:"behaviour"`
	// Caught divides the cases that have the behaviour.
	Caught Split `json:"caught"`
	// FalseAlarms divides those that do not.
	FalseAlarms Split `json:"false_alarms"`
}

// A Split divides cases by the approaches that flagged them.
type Split struct {
	Both        []string `json:"both"`
	OnlyStatic  []string `json:"only_static"`
	OnlyDynamic []string `json:"only_dynamic"`
	Neither     []string `json:"neither"`
}

// occurs reports whether any case has a behaviour or was flagged for it.
func occurs(tables []Table, b sandboxscan.Behaviour) bool {
	return slices.ContainsFunc(tables, func(t Table) bool { return t.Behaviour == b && t.TP+t.FN+t.FP > 0 })
}

func (r *Report) compare() []Comparison {
	comparisons := []Comparison{}
	var p []float64
	for _, b := range sandboxscan.Behaviours() {
		if !occurs(r.Tables, b) {
			continue // Holm's correction grows with each test, and these could show nothing
		}
		detectors := r.lookingFor(b)
		for i, first := range detectors {
			for _, second := range detectors[i+1:] {
				c := newComparison(b, first, second, r.Cases)
				comparisons, p = append(comparisons, c), append(p, c.P)
			}
		}
	}
	for i, adjusted := range stats.Holm(p) {
		comparisons[i].AdjustedP = adjusted
	}
	return comparisons
}

func newComparison(b sandboxscan.Behaviour, first, second string, cases []CaseResult) Comparison {
	c := Comparison{Behaviour: b, First: first, Second: second}
	for _, result := range cases {
		switch byFirst := result.flaggedBy(first, b); byFirst {
		case result.flaggedBy(second, b): // both are right, or both are wrong
		case result.has(b):
			c.OnlyFirst++
		default:
			c.OnlySecond++
		}
	}
	c.P = stats.McNemar(c.OnlyFirst, c.OnlySecond)
	return c
}

func (r *Report) overlaps() []Overlap {
	overlaps := []Overlap{}
	for _, b := range sandboxscan.Behaviours() {
		static, dynamic := r.lookingFor(b, sandboxscan.Static), r.lookingFor(b, sandboxscan.Dynamic)
		if len(static) > 0 && len(dynamic) > 0 {
			with := slices.DeleteFunc(slices.Clone(r.Cases), func(c CaseResult) bool { return !c.has(b) })
			without := slices.DeleteFunc(slices.Clone(r.Cases), func(c CaseResult) bool { return c.has(b) })
			overlaps = append(overlaps, Overlap{b, newSplit(with, b, static, dynamic), newSplit(without, b, static, dynamic)})
		}
	}
	return overlaps
}

func newSplit(cases []CaseResult, b sandboxscan.Behaviour, static, dynamic []string) Split {
	flagged := func(byStatic, byDynamic bool) []string {
		names := []string{}
		for _, c := range cases {
			flags := func(detector string) bool { return c.flaggedBy(detector, b) }
			if slices.ContainsFunc(static, flags) == byStatic && slices.ContainsFunc(dynamic, flags) == byDynamic {
				names = append(names, c.Name)
			}
		}
		return names
	}
	return Split{Both: flagged(true, true), OnlyStatic: flagged(true, false), OnlyDynamic: flagged(false, true), Neither: flagged(false, false)}
}
