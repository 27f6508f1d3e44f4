package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// detectorNotes says what each detector is that is not one of ours as it comes. In detail it has the settings of those too.
func (r *Report) detectorNotes(detail bool) (notes []string) {
	var settings []string
	for _, d := range r.Detectors {
		ours, err := detect.Named(d.Name, detect.Options{})
		switch {
		case d.Doc == "" && d.Settings == "":
		case err != nil:
			notes = append(notes, d.description())
		case d.Settings != "" && (detail || d.Settings != ours.Settings):
			settings = append(settings, fmt.Sprintf("%s (%s)", d.Name, d.Settings))
		}
	}
	if len(settings) > 0 {
		notes = append(notes, "Settings: "+strings.Join(settings, ", ")+".")
	}
	return notes
}

func (d DetectorSummary) description() string {
	text := strings.TrimSpace(fmt.Sprintf("%s is %s. %s", d.Name, d.Approach, d.Doc))
	if d.Settings != "" {
		text += " Settings: " + strings.TrimSuffix(d.Settings, ".") + "."
	}
	return text
}

// caveats are the sentences that say what the tables lack.
func (r *Report) caveats() (notes []string) {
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
	return notes
}

// footnote ends a report with its caveats, and with what it takes to repeat it.
func (r *Report) footnote() string {
	notes, p := r.caveats(), r.Provenance
	if r.Timings.Built > 0 {
		notes = append(notes, fmt.Sprintf("Building %s from source took %.1f s.", table.Count(r.Timings.Built, "module"), r.Timings.BuildMS/1000))
	}
	var versions []string
	for _, name := range slices.Sorted(maps.Keys(p.Versions)) {
		versions = append(versions, name+" "+p.Versions[name])
	}
	return strings.Join(append(notes, fmt.Sprintf("Commit %s. Seed %d. Corpus SHA-256 %s. Harness: %s. Compilers: %s.",
		cmp.Or(p.Commit, "unknown"), p.Seed, p.CorpusSHA256, strings.Join(versions, ", "), cmp.Or(strings.Join(p.Compilers, ", "), "none"))), " ")
}
