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
	// Doc and Settings are as in [sandboxscan.Detector].
	Doc      string `json:"doc,omitempty"`
	Settings string `json:"settings,omitempty"`
	// RunsPerCase is the mean number of times that it ran a tool, over [Report.Cases].
	RunsPerCase float64 `json:"runs_per_case"`
}

// A CaseResult is what the detectors made of one case. Its maps are by detector.
type CaseResult struct {
	Name   string `json:"name"`
	Family string `json:"family"`
	// Labels are the behaviours that the case has. A harmless one has none.
	Labels []sandboxscan.Behaviour `json:"labels"`
	// Traits are as in [sandboxscan.Case].
	Traits map[string]string `json:"traits,omitempty"`
	// Failed, if not empty, says why the case could not be built, and so was not run.
	Failed string `json:"failed,omitempty"`
	// Flagged has the behaviours found at [sandboxscan.Warning] or above.
	Flagged map[string][]sandboxscan.Behaviour `json:"flagged"`
	// Inconclusive has the reason, for each detector that could not finish.
	// What it had found by then still counts.
	Inconclusive map[string]string `json:"inconclusive"`
	// Runs is how many times each detector ran the tool.
	Runs map[string]int `json:"runs"`
	// Evidence has, for each detector that flagged the case, its first finding of each behaviour.
	Evidence map[string][]sandboxscan.Finding `json:"evidence"`
	// Scores are those of the detectors that gave any.
	Scores map[string]map[sandboxscan.Behaviour]float64 `json:"scores,omitempty"`
	// Progress is how far each dynamic detector's runs got, if the case has a label and a canary.
	Progress map[string]Progress `json:"progress,omitempty"`
	// CanaryError, if not empty, is why the canary had no answer for some world. Progress may then be too low.
	CanaryError string `json:"canary_error,omitempty"`
}

func (c CaseResult) has(b sandboxscan.Behaviour) bool { return slices.Contains(c.Labels, b) }

func (c CaseResult) flaggedBy(detector string, b sandboxscan.Behaviour) bool {
	return slices.Contains(c.Flagged[detector], b)
}

// isInconclusive is false for a behaviour that the detector flagged before it gave up.
func (c CaseResult) isInconclusive(detector string, b sandboxscan.Behaviour) bool {
	return c.Inconclusive[detector] != "" && !c.flaggedBy(detector, b)
}

// A LeftOut is a case that could not be built, as when its compiler is not installed. It counts in no table.
type LeftOut struct {
	Name   string `json:"name"`
	Family string `json:"family"`
	// Reason says what to install.
	Reason string `json:"reason"`
}

func summarize(detectors []sandboxscan.Detector) (all []DetectorSummary) {
	for _, d := range detectors {
		all = append(all, DetectorSummary{Name: d.Name, Approach: d.Approach, Behaviours: d.Behaviours, Doc: d.Doc, Settings: d.Settings})
	}
	return all
}

func newReport(detectors []DetectorSummary, all []*judgement, withGuard bool) *Report {
	r := &Report{SchemaVersion: 1, Detectors: detectors, TokenSweep: []SweepPoint{}, Apart: []Set{}, LeftOut: []LeftOut{}}
	bySet := map[string][]*judgement{}
	for _, j := range all {
		if j.isLeftOut() {
			r.LeftOut = append(r.LeftOut, LeftOut{j.of.Name, j.of.Family, j.of.Build.Unavailable})
		} else {
			bySet[j.of.Apart] = append(bySet[j.of.Apart], j)
		}
	}
	pooled := bySet[""]
	r.Cases = resultsOf(pooled)
	for _, name := range slices.Sorted(maps.Keys(bySet)) {
		if name != "" {
			r.Apart = append(r.Apart, Set{Name: name, Cases: resultsOf(bySet[name])})
		}
	}
	r.Rescore()
	for _, j := range pooled {
		r.TokenSweep = addSweep(r.TokenSweep, j.Sweep)
	}
	r.Provenance, r.Timings, r.PaperScope = newProvenance(all), newTimings(detectors, all, bySet), r.scorePaperScope(pooled)
	if withGuard {
		r.Guard = newGuardReport(all)
	}
	return r
}

func resultsOf(judgements []*judgement) []CaseResult {
	results := []CaseResult{}
	for _, j := range judgements {
		results = append(results, j.CaseResult)
	}
	return results
}

// Rescore works out the tables, overlaps, comparisons and mean runs again, from the detectors and
// the cases of each set. A report that an earlier release saved thereby gains today's statistics.
func (r *Report) Rescore() {
	pooled := r.score("", r.Cases)
	r.Tables, r.Approaches, r.Comparisons = pooled.Tables, pooled.Approaches, pooled.Comparisons
	for i, d := range r.Detectors {
		r.Detectors[i].RunsPerCase = pooled.RunsPerCase[d.Name]
	}
	for i, set := range r.Apart {
		r.Apart[i] = r.score(set.Name, set.Cases)
	}
}

func (r *Report) scorePaperScope(pooled []*judgement) []Table {
	tables := []Table{}
	if !slices.ContainsFunc(pooled, func(j *judgement) bool { return j.of.InPaperScope }) {
		return tables
	}
	inside := resultsOf(slices.DeleteFunc(slices.Clone(pooled), func(j *judgement) bool { return !j.of.InPaperScope && len(j.Labels) > 0 }))
	for _, d := range lookingFor(r.Detectors, sandboxscan.Leak) {
		tables = append(tables, newTable(d, sandboxscan.Leak, inside))
	}
	return tables
}

// lookingFor names the detectors that look for a behaviour: all of them, or those of the approaches given.
func lookingFor(detectors []DetectorSummary, b sandboxscan.Behaviour, only ...sandboxscan.Approach) (names []string) {
	for _, d := range detectors {
		if slices.Contains(d.Behaviours, b) && (len(only) == 0 || slices.Contains(only, d.Approach)) {
			names = append(names, d.Name)
		}
	}
	return names
}
