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
			continue // tests with nothing to find would only weaken the rest
		}
		detectors := r.lookingFor(b)
		for i, first := range detectors {
			for _, second := range detectors[i+1:] {
				c := newComparison(b, first.Name, second.Name, r.Cases)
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
		switch says := result.flaggedBy(first, b); {
		case says == result.flaggedBy(second, b):
		case says == result.has(b):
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
		byApproach := map[sandboxscan.Approach][]string{}
		for _, d := range r.lookingFor(b) {
			byApproach[d.Approach] = append(byApproach[d.Approach], d.Name)
		}
		if len(byApproach) == 2 {
			overlaps = append(overlaps, newOverlap(b, byApproach, r.Cases))
		}
	}
	return overlaps
}

func newOverlap(b sandboxscan.Behaviour, detectors map[sandboxscan.Approach][]string, cases []CaseResult) Overlap {
	empty := Split{[]string{}, []string{}, []string{}, []string{}}
	overlap := Overlap{b, empty, empty}
	for _, c := range cases {
		flaggedBy := func(a sandboxscan.Approach) bool {
			return slices.ContainsFunc(detectors[a], func(name string) bool { return c.flaggedBy(name, b) })
		}
		split := &overlap.FalseAlarms
		if c.has(b) {
			split = &overlap.Caught
		}
		list := &split.Neither
		switch static, dynamic := flaggedBy(sandboxscan.Static), flaggedBy(sandboxscan.Dynamic); {
		case static && dynamic:
			list = &split.Both
		case static:
			list = &split.OnlyStatic
		case dynamic:
			list = &split.OnlyDynamic
		}
		*list = append(*list, c.Name)
	}
	return overlap
}
