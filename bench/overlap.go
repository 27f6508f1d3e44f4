package bench

import (
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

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

func newOverlaps(detectors []DetectorSummary, cases []CaseResult) []Overlap {
	overlaps := []Overlap{}
	for _, b := range sandboxscan.Behaviours() {
		static, dynamic := lookingFor(detectors, b, sandboxscan.Static), lookingFor(detectors, b, sandboxscan.Dynamic)
		if len(static) > 0 && len(dynamic) > 0 {
			with := slices.DeleteFunc(slices.Clone(cases), func(c CaseResult) bool { return !c.has(b) })
			without := slices.DeleteFunc(slices.Clone(cases), func(c CaseResult) bool { return c.has(b) })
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
