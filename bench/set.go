package bench

import (
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// A Set is cases that are scored by themselves, such as the test split. Its
// fields are like those of a [Report].
type Set struct {
	Name        string       `json:"name"`
	Tables      []Table      `json:"tables"`
	Approaches  []Overlap    `json:"approaches"`
	Comparisons []Comparison `json:"comparisons"`
	// RunsPerCase is by detector.
	RunsPerCase map[string]float64 `json:"runs_per_case"`
	Cases       []CaseResult       `json:"cases"`
}

// score works out all that follows from the results of a set's cases. The pooled cases are the set with no name.
func (r *Report) score(name string, cases []CaseResult) Set {
	s := Set{Name: name, Tables: []Table{}, RunsPerCase: map[string]float64{}, Cases: cases}
	var tuning []CaseResult // those on which thresholds are chosen, if not its own
	if name != "" {
		tuning = r.Cases
	}
	for _, b := range sandboxscan.Behaviours() {
		for _, detector := range lookingFor(r.Detectors, b) {
			t := newTable(detector, b, cases)
			t.Clustered, t.Funnel, t.Curve = newClusteredRates(detector, b, cases), newFunnel(detector, b, cases), newCurve(detector, b, cases, tuning)
			s.Tables = append(s.Tables, t)
		}
	}
	s.Approaches, s.Comparisons = newOverlaps(r.Detectors, cases), newComparisons(r.Detectors, s.Tables, cases)
	for _, d := range r.Detectors {
		s.RunsPerCase[d.Name] = meanRuns(d.Name, cases)
	}
	return s
}

// meanRuns leaves out the cases that could not be built.
func meanRuns(detector string, cases []CaseResult) float64 {
	runs, built := 0, 0
	for _, c := range cases {
		if c.Failed == "" {
			runs, built = runs+c.Runs[detector], built+1
		}
	}
	return float64(runs) / float64(max(1, built))
}

// occurs reports whether any case has a behaviour or was flagged for it.
func occurs(tables []Table, b sandboxscan.Behaviour) bool {
	return slices.ContainsFunc(tables, func(t Table) bool { return t.Behaviour == b && t.TP+t.FN+t.FP > 0 })
}

// A setView is a set, with what the rest of its report knows about it.
type setView struct {
	Set
	detectors []DetectorSummary
	timings   SetTimings
}

// sets returns the pooled cases, even if there are none, and then the sets that are scored apart.
func (r *Report) sets() []setView {
	pooled := Set{Tables: r.Tables, Approaches: r.Approaches, Comparisons: r.Comparisons, RunsPerCase: map[string]float64{}, Cases: r.Cases}
	for _, d := range r.Detectors {
		pooled.RunsPerCase[d.Name] = d.RunsPerCase
	}
	views := []setView{{pooled, r.Detectors, SetTimings{r.Timings.Compile, r.Timings.Detectors}}}
	for _, set := range r.Apart {
		views = append(views, setView{set, r.Detectors, r.Timings.Apart[set.Name]})
	}
	return views
}

func (r *Report) setsWithCases() []setView {
	return slices.DeleteFunc(r.sets(), func(s setView) bool { return len(s.Cases) == 0 })
}

func (r *Report) allCases() (cases []CaseResult) {
	for _, set := range r.sets() {
		cases = append(cases, set.Cases...)
	}
	return cases
}

func (s Set) tablesFor(b sandboxscan.Behaviour) []Table {
	return slices.DeleteFunc(slices.Clone(s.Tables), func(t Table) bool { return t.Behaviour != b })
}

// labelled returns the behaviours that a case has and a detector looks for.
func (s Set) labelled() []sandboxscan.Behaviour {
	return slices.DeleteFunc(sandboxscan.Behaviours(), func(b sandboxscan.Behaviour) bool {
		return !slices.ContainsFunc(s.tablesFor(b), func(t Table) bool { return t.TP+t.FN > 0 })
	})
}

// titled names the set in a title, unless it is the pooled cases.
func (s Set) titled(title string) string {
	if s.Name == "" {
		return title
	}
	return "Set " + s.Name + ". " + title
}

// labelFor names the set in a table's label or a file's name, likewise.
func (s Set) labelFor(name string) string { return table.Slug(s.Name + " " + name) }

// newTable starts a table about the set. Its last columns are numeric.
func (s Set) newTable(label, title string, text, numeric []string) table.Table {
	return table.Table{Title: s.titled(title), Label: s.labelFor(label), Header: slices.Concat(text, numeric), Numeric: len(numeric)}
}
