package bench

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sandboxscan/sandboxscan"
)

// A Funnel says where a detector lost the cases that have a behaviour and a canary.
// Cases that could not be built are among them.
type Funnel struct {
	Cases int `json:"cases"`
	// Reached and Triggered are nil for a static detector.
	Reached   *int `json:"reached"`
	Triggered *int `json:"triggered"`
	Detected  int  `json:"detected"`
}

func newFunnel(detector string, b sandboxscan.Behaviour, cases []CaseResult) *Funnel {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c CaseResult) bool { return !c.has(b) || c.Progress == nil && c.Failed == "" })
	if !slices.ContainsFunc(cases, func(c CaseResult) bool { return c.Progress != nil }) {
		return nil
	}
	f := &Funnel{Cases: len(cases), Detected: count(detector, b, cases).TP}
	reached, triggered := 0, 0
	for _, c := range cases {
		progress, isDynamic := c.Progress[detector]
		if isDynamic {
			f.Reached, f.Triggered = &reached, &triggered
		}
		if progress.Reached {
			reached++
		}
		if progress.Triggered {
			triggered++
		}
	}
	return f
}

// fields are empty where a count is undefined.
func (f *Funnel) fields() []string {
	switch {
	case f == nil:
		return nil
	case f.Reached == nil || f.Triggered == nil:
		return []string{strconv.Itoa(f.Cases), "", "", strconv.Itoa(f.Detected)}
	}
	return numbers(f.Cases, *f.Reached, *f.Triggered, f.Detected)
}

func (f *Funnel) cells() []string {
	cells := []string{"-", "-", "-", "-"}
	for i, field := range f.fields() {
		cells[i] = cmp.Or(field, "-")
	}
	return cells
}
