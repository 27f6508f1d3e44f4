package bench

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// A Difference is what changed between two reports, over the cases and detectors that both have.
type Difference struct {
	SchemaVersion int `json:"schema_version"`
	// Kind is "bench".
	Kind string `json:"kind"`
	// Worse says that one of the flips is for the worse.
	Worse bool `json:"worse"`
	// Provenance has what differs in how the two were made, the detectors' settings too.
	Provenance []Change `json:"provenance"`
	// Tests has one for each set, detector and behaviour that a case has or was flagged for.
	Tests []PairedTest `json:"tests"`
	Flips []Flip       `json:"flips"`
	// Unpaired is what could not be compared.
	Unpaired Unpaired `json:"unpaired"`
}

// A Change is one fact of provenance that differs. It is empty in a report that lacks it.
type Change struct {
	What string `json:"what"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// A PairedTest asks whether a detector is right equally often in both reports. Its
// Comparison has "old" first and "new" second, and is corrected for all the tests of the [Difference].
type PairedTest struct {
	// Set is empty for the pooled cases.
	Set      string `json:"set"`
	Detector string `json:"detector"`
	Old      Counts `json:"old"`
	New      Counts `json:"new"`
	Comparison
}

// A Flip is a case on which a detector's answer changed.
type Flip struct {
	Set      string `json:"set"`
	Family   string `json:"family"`
	Case     string `json:"case"`
	Detector string `json:"detector"`
	// Behaviour is empty if all that changed is whether the detector finished.
	Behaviour sandboxscan.Behaviour `json:"behaviour,omitempty"`
	// Old and New are "caught", "missed", "false-alarm" or "quiet"; or with no behaviour, "finished" or "inconclusive".
	Old   string `json:"old"`
	New   string `json:"new"`
	Worse bool   `json:"worse"`
	// Reason says why the detector is now inconclusive, if it is.
	Reason string `json:"reason,omitempty"`
}

// Unpaired names what only one report has, and the cases whose labels differ. A case is FAMILY/NAME.
type Unpaired struct {
	OldDetectors []string `json:"old_detectors"`
	NewDetectors []string `json:"new_detectors"`
	OldCases     []string `json:"old_cases"`
	NewCases     []string `json:"new_cases"`
	Relabelled   []string `json:"relabelled"`
}

// Compare pairs two reports' detectors by name, and their cases by set, family and name.
// It fails if that leaves nothing to compare.
func Compare(before, after *Report) (*Difference, error) {
	d := &Difference{SchemaVersion: 1, Kind: "bench", Provenance: changes(before, after), Tests: []PairedTest{}, Flips: []Flip{}}
	detectors := d.Unpaired.pairDetectors(before.Detectors, after.Detectors)
	if len(detectors) == 0 {
		return nil, errors.New("the reports have no detector in common; give it the same name in both, or measure two detectors in one bench")
	}
	sets := d.Unpaired.pairCases(before, after)
	if len(sets) == 0 {
		return nil, errors.New("the reports have no case in common with the same labels; run both on the same cases")
	}
	for _, s := range sets {
		d.Tests = append(d.Tests, s.tests(detectors)...)
		for _, detector := range detectors {
			for i := range s.after {
				d.Flips = append(d.Flips, s.flips(detector, i)...)
			}
		}
	}
	var family []Comparison
	for _, t := range d.Tests {
		family = append(family, t.Comparison)
	}
	correct(family)
	for i, c := range family {
		d.Tests[i].Comparison = c
	}
	d.Worse = slices.ContainsFunc(d.Flips, func(f Flip) bool { return f.Worse })
	return d, nil
}

// pairDetectors returns those that both reports have, with the behaviours that they look for in both.
func (u *Unpaired) pairDetectors(before, after []DetectorSummary) (both []DetectorSummary) {
	u.OldDetectors, u.NewDetectors = []string{}, []string{}
	for _, d := range before {
		if !slices.ContainsFunc(after, d.isNamedAs) {
			u.OldDetectors = append(u.OldDetectors, d.Name)
		}
	}
	for _, d := range after {
		i := slices.IndexFunc(before, d.isNamedAs)
		if i < 0 {
			u.NewDetectors = append(u.NewDetectors, d.Name)
			continue
		}
		d.Behaviours = slices.DeleteFunc(slices.Clone(d.Behaviours), func(b sandboxscan.Behaviour) bool { return !slices.Contains(before[i].Behaviours, b) })
		both = append(both, d)
	}
	return both
}

func (d DetectorSummary) isNamedAs(other DetectorSummary) bool { return d.Name == other.Name }

// A pairedSet has the same cases twice, in the same order.
type pairedSet struct {
	name          string
	before, after []CaseResult
}

func (u *Unpaired) pairCases(before, after *Report) (sets []pairedSet) {
	u.OldCases, u.NewCases, u.Relabelled = []string{}, []string{}, []string{}
	type key struct{ set, id string }
	unmatched := map[key]CaseResult{}
	for _, s := range before.sets() {
		for _, c := range s.Cases {
			unmatched[key{s.Name, c.id()}] = c
		}
	}
	for _, s := range after.sets() {
		paired := pairedSet{name: s.Name}
		for _, c := range s.Cases {
			old, found := unmatched[key{s.Name, c.id()}]
			delete(unmatched, key{s.Name, c.id()})
			switch {
			case !found:
				u.NewCases = append(u.NewCases, c.id())
			case slices.ContainsFunc(sandboxscan.Behaviours(), func(b sandboxscan.Behaviour) bool { return old.has(b) != c.has(b) }):
				u.Relabelled = append(u.Relabelled, c.id())
			default:
				paired.before, paired.after = append(paired.before, old), append(paired.after, c)
			}
		}
		if len(paired.after) > 0 {
			sets = append(sets, paired)
		}
	}
	for _, c := range unmatched {
		u.OldCases = append(u.OldCases, c.id())
	}
	slices.Sort(u.OldCases)
	return sets
}

func (c CaseResult) id() string { return c.Family + "/" + c.Name }

func (s pairedSet) tests(detectors []DetectorSummary) (tests []PairedTest) {
	for _, b := range sandboxscan.Behaviours() {
		for _, detector := range lookingFor(detectors, b) {
			t := PairedTest{Set: s.name, Detector: detector, Old: count(detector, b, s.before), New: count(detector, b, s.after)}
			if t.Old.TN == len(s.before) && t.New.TN == len(s.after) {
				continue
			}
			var pairs []pair
			for i, c := range s.after {
				pairs = append(pairs, pair{c, s.before[i].grade(detector, b).isRight(), c.grade(detector, b).isRight()})
			}
			t.Comparison = newComparison(b, "old", "new", pairs)
			tests = append(tests, t)
		}
	}
	return tests
}

func (s pairedSet) flips(d DetectorSummary, i int) (flips []Flip) {
	before, after := s.before[i], s.after[i]
	add := func(b sandboxscan.Behaviour, from, to grade, worse bool) {
		flips = append(flips, Flip{s.name, after.Family, after.Name, d.Name, b, string(from), string(to), worse, after.Inconclusive[d.Name]})
	}
	for _, b := range d.Behaviours {
		from, to := before.grade(d.Name, b), after.grade(d.Name, b)
		if from != to {
			add(b, from, to, from.isRight())
		}
	}
	// A detector that now gives up on a harmless case is still right there, and worse all the same.
	const finished grade = "finished"
	hadFinished, hasFinished := before.Inconclusive[d.Name] == "", after.Inconclusive[d.Name] == ""
	switch {
	case hadFinished && !hasFinished && !slices.ContainsFunc(flips, func(f Flip) bool { return f.Worse }):
		add("", finished, inconclusive, true)
	case !hadFinished && hasFinished && len(flips) == 0:
		add("", inconclusive, finished, false)
	}
	return flips
}

func changes(before, after *Report) []Change {
	all := []Change{}
	add := func(what, from, to string) {
		if from != to {
			all = append(all, Change{what, from, to})
		}
	}
	p, q := before.Provenance, after.Provenance
	add("commit", p.Commit, q.Commit)
	add("seed", fmt.Sprint(p.Seed), fmt.Sprint(q.Seed))
	add("corpus", p.CorpusSHA256, q.CorpusSHA256)
	names := slices.AppendSeq(slices.Collect(maps.Keys(p.Versions)), maps.Keys(q.Versions))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		add(name, p.Versions[name], q.Versions[name])
	}
	add("compilers", strings.Join(p.Compilers, ", "), strings.Join(q.Compilers, ", "))
	for _, old := range before.Detectors {
		i := slices.IndexFunc(after.Detectors, old.isNamedAs)
		if i >= 0 {
			add("settings of "+old.Name, old.Settings, after.Detectors[i].Settings)
			add("behaviours of "+old.Name, table.WordsOrNone(old.Behaviours), table.WordsOrNone(after.Detectors[i].Behaviours))
		}
	}
	return all
}
