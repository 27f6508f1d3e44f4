package bench

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// A Report is the result of a bench. Two runs agree in all but Timings.
// docs/reference/bench.md describes its JSON and its statistics.
type Report struct {
	// SchemaVersion is that of the JSON.
	SchemaVersion int        `json:"schema_version"`
	Provenance    Provenance `json:"provenance"`
	// Detectors are in the order given.
	Detectors []DetectorSummary `json:"detectors"`

	// Tables has one table for each detector and behaviour that it looks for.
	// This field and those down to Cases leave out the sets that are scored apart.
	Tables []Table `json:"tables"`
	// Approaches is empty unless both a static and a dynamic detector ran.
	Approaches []Overlap `json:"approaches"`
	// Comparisons has each pair of detectors, for each behaviour that a case has or was flagged for.
	Comparisons []Comparison `json:"comparisons"`
	// PaperScope scores leaks on the harmless cases and those inside the paper's threat model.
	PaperScope []Table `json:"paper_scope"`
	// TokenSweep is empty unless a detector ran a harmless case.
	TokenSweep []SweepPoint `json:"token_sweep"`
	// Cases are in the order given.
	Cases []CaseResult `json:"cases"`

	// Apart has a set for each value of [sandboxscan.Case.Apart], sorted by name.
	Apart   []Set     `json:"apart"`
	LeftOut []LeftOut `json:"left_out"`
	// Guard is nil without [Options.Guard].
	Guard   *GuardReport `json:"guard,omitempty"`
	Timings Timings      `json:"timings"`
	// Partial is set by [Options.Partial]. It is for [Merge] alone, and its content may change.
	Partial json.RawMessage `json:"partial,omitempty"`
}

// A DetectorSummary describes a detector that was measured.
type DetectorSummary struct {
	Name       string                  `json:"name"`
	Approach   sandboxscan.Approach    `json:"approach"`
	Behaviours []sandboxscan.Behaviour `json:"behaviours"`
	// RunsPerCase is the mean number of times that it ran a tool.
	RunsPerCase float64 `json:"runs_per_case"`
}

// A CaseResult is what the detectors made of one case. Its maps are by detector.
type CaseResult struct {
	Name   string `json:"name"`
	Family string `json:"family"`
	// Labels are the behaviours that the case has. A harmless one has none.
	Labels []sandboxscan.Behaviour `json:"labels"`
	// Flagged has the behaviours found at [sandboxscan.Warning] or above.
	Flagged map[string][]sandboxscan.Behaviour `json:"flagged"`
	// Inconclusive has the reason, for each detector that could not finish.
	// What it had found by then still counts.
	Inconclusive map[string]string `json:"inconclusive"`
	// Runs is how many times each detector ran the tool.
	Runs map[string]int `json:"runs"`
	// Evidence has, for each detector that flagged the case, its first finding of each behaviour.
	Evidence map[string][]sandboxscan.Finding `json:"evidence"`
}

func (c CaseResult) has(b sandboxscan.Behaviour) bool { return slices.Contains(c.Labels, b) }

func (c CaseResult) flaggedBy(detector string, b sandboxscan.Behaviour) bool {
	return slices.Contains(c.Flagged[detector], b)
}

// isInconclusive is false for a behaviour that the detector flagged before it gave up.
func (c CaseResult) isInconclusive(detector string, b sandboxscan.Behaviour) bool {
	return c.Inconclusive[detector] != "" && !c.flaggedBy(detector, b)
}

// A Set is cases that are scored by themselves, such as the test split. Its
// Tables and Cases are like those of a [Report].
type Set struct {
	Name   string       `json:"name"`
	Tables []Table      `json:"tables"`
	Cases  []CaseResult `json:"cases"`
}

// A LeftOut is a case that could not be built, as when its compiler is not installed. It counts in no table.
type LeftOut struct {
	Name   string `json:"name"`
	Family string `json:"family"`
	// Reason says what to install.
	Reason string `json:"reason"`
}

func newReport(detectors []sandboxscan.Detector, all []*judgement, withGuard bool) *Report {
	r := &Report{SchemaVersion: 1, Cases: []CaseResult{}, TokenSweep: []SweepPoint{}, Apart: []Set{}, LeftOut: []LeftOut{}}
	var pooled []*judgement // the cases that are scored together
	apart := map[string][]CaseResult{}
	for _, j := range all {
		switch {
		case j.isLeftOut():
			r.LeftOut = append(r.LeftOut, LeftOut{j.of.Name, j.of.Family, j.of.Build.Unavailable})
		case j.of.Apart != "":
			apart[j.of.Apart] = append(apart[j.of.Apart], j.CaseResult)
		default:
			pooled, r.Cases = append(pooled, j), append(r.Cases, j.CaseResult)
			r.TokenSweep = addSweep(r.TokenSweep, j.sweep)
		}
	}
	r.Provenance, r.Timings = newProvenance(all), newTimings(detectors, all, pooled)
	for _, d := range detectors {
		runs := 0
		for _, c := range r.Cases {
			runs += c.Runs[d.Name]
		}
		r.Detectors = append(r.Detectors, DetectorSummary{d.Name, d.Approach, d.Behaviours, float64(runs) / float64(max(1, len(r.Cases)))})
	}
	r.Tables, r.PaperScope = r.newTables(r.Cases), r.scorePaperScope(pooled)
	r.Approaches, r.Comparisons = r.overlaps(), r.compare()
	for _, name := range slices.Sorted(maps.Keys(apart)) {
		r.Apart = append(r.Apart, Set{name, r.newTables(apart[name]), apart[name]})
	}
	if withGuard {
		r.Guard = newGuardReport(all)
	}
	return r
}

// lookingFor names the detectors that look for a behaviour: all of them, or those of the approaches given.
func (r *Report) lookingFor(b sandboxscan.Behaviour, only ...sandboxscan.Approach) (names []string) {
	for _, d := range r.Detectors {
		if slices.Contains(d.Behaviours, b) && (len(only) == 0 || slices.Contains(only, d.Approach)) {
			names = append(names, d.Name)
		}
	}
	return names
}

func (r *Report) scorePaperScope(pooled []*judgement) []Table {
	if !slices.ContainsFunc(pooled, func(j *judgement) bool { return j.of.InPaperScope }) {
		return []Table{}
	}
	var inside []CaseResult
	for _, j := range pooled {
		if j.of.InPaperScope || len(j.Labels) == 0 {
			inside = append(inside, j.CaseResult)
		}
	}
	return slices.DeleteFunc(r.newTables(inside), func(t Table) bool { return t.Behaviour != sandboxscan.Leak })
}
