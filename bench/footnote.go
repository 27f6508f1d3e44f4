package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

func (r *Report) footnote(detail bool) string {
	var notes []string
	cases := r.allCases()
	for _, d := range r.Detectors {
		// Most likely the detector is broken, and its table says nothing.
		if len(cases) > 0 && !slices.ContainsFunc(cases, func(c CaseResult) bool { return c.Inconclusive[d.Name] == "" }) {
			notes = append(notes, fmt.Sprintf("%s finished no case: %s.", d.Name, cases[0].Inconclusive[d.Name]))
		}
	}
	// If no detector finished a case, the case itself is at fault. We quote the last detector,
	// since the static ones come first, and may only say that they cannot read it.
	var broken []string
	for _, c := range cases {
		if len(r.Detectors) > 1 && len(c.Inconclusive) == len(r.Detectors) {
			broken = append(broken, fmt.Sprintf("%s (%s)", c.Name, c.Inconclusive[r.Detectors[len(r.Detectors)-1].Name]))
		}
	}
	if len(broken) > 0 {
		notes = append(notes, "No detector finished "+table.Few(broken, 3)+".")
	}
	var apart []string
	for _, set := range r.Apart {
		apart = append(apart, fmt.Sprintf("%s (%s)", set.Name, table.Count(len(set.Cases), "case")))
	}
	if len(apart) > 0 {
		notes = append(notes, "Scored apart: "+strings.Join(apart, ", ")+".")
	}
	leftOut := map[string][]string{}
	for _, c := range r.LeftOut {
		leftOut[c.Reason] = append(leftOut[c.Reason], c.Name)
	}
	for _, reason := range slices.Sorted(maps.Keys(leftOut)) {
		notes = append(notes, fmt.Sprintf("Left out %s: %s (%s).", table.Count(len(leftOut[reason]), "case"), reason, table.Few(leftOut[reason], 3)))
	}
	if !detail {
		return strings.Join(append(notes, "--detail adds intervals, families, tests, latency and every case."), " ")
	}
	p := r.Provenance
	notes = append(notes, fmt.Sprintf("Seed %d. Corpus SHA-256 %s.", p.Seed, p.CorpusSHA256))
	var versions []string
	for _, name := range slices.Sorted(maps.Keys(p.Versions)) {
		versions = append(versions, name+" "+p.Versions[name])
	}
	return fmt.Sprintf("%s Harness: %s. Compilers: %s.", strings.Join(notes, " "), strings.Join(versions, ", "), cmp.Or(strings.Join(p.Compilers, ", "), "none"))
}
