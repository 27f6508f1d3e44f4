package flow

import (
	"maps"
	"slices"
)

// The limits of focused passes, in steps.
const (
	// followSteps is where a pass makes no more copies of functions, and passSteps where it gives up.
	followSteps = 1_000_000
	passSteps   = 8_000_000
	// Wider passes may take readerSteps for one reader, or nameSteps if only a name is in doubt, and wideningSteps in all.
	readerSteps   = 2_000_000
	nameSteps     = 200_000
	wideningSteps = 30_000_000
)

// A focus is the part of a program that a pass follows, to see what becomes of the variables and files
// that one function reads. All other code is outside, and is assumed to do its worst (outside.go). So
// any pass that ends has a safe answer, and one with a wider focus only has fewer false alarms.
type focus struct {
	reader uint32
	// covered are the functions of which every run is followed. One that the outside may call is a root.
	covered map[uint32]bool
	// wanted are followed where followed code calls them. So is any function that is given a secret.
	wanted map[uint32]bool
	// alone says to follow no call at all.
	alone bool
}

// A widening is what to add to a focus, so that something is no longer outside.
type widening struct {
	cover, want []uint32
	// further are for other code outside that was handed the same memory.
	further []*widening
}

func (f *focus) lacks(w *widening) bool {
	return slices.ContainsFunc(w.further, f.lacksJust) || f.lacksJust(w)
}

func (f *focus) lacksJust(w *widening) bool {
	return slices.ContainsFunc(w.cover, func(function uint32) bool { return !f.covered[function] }) ||
		slices.ContainsFunc(w.want, func(function uint32) bool { return !f.wanted[function] })
}

func (f *focus) widen(w *widening) {
	for _, part := range append(w.further, w) {
		for _, function := range part.cover {
			f.covered[function] = true
		}
		for _, function := range part.want {
			f.wanted[function] = true
		}
	}
}

// focusOnReaders makes up for an analysis of the whole program that did not end, or cut corners. It
// replaces what that found about variables and files, and keeps the rest.
func (a *analysis) focusOnReaders() {
	whole := a.result.Routes
	a.result.Routes = slices.DeleteFunc(slices.Clone(whole), func(r Route) bool { return r.Input.Kind.couldBeSecret() })
	a.result.Partial, a.result.Incomplete = a.result.Incomplete != "", ""
	a.index = a.newIndex()
	for i, reader := range a.index.readers {
		// What earlier readers have not spent is shared among the rest.
		share := (wideningSteps - a.result.Steps) / (len(a.index.readers) - i)
		found := a.followReader(reader, min(readerSteps, share))
		a.result.add(found)
		a.result.Steps += (len(a.result.Inputs) + len(a.result.Accesses)) * (len(found.Inputs) + len(found.Accesses)) / 16
		if found.Incomplete != "" {
			a.result.Incomplete = found.Incomplete
		}
		if a.result.Steps > a.limit {
			a.result.Incomplete = string(errTooLarge)
			break
		}
	}
	if a.result.Incomplete != "" {
		a.result.add(&Result{Routes: whole})
	}
}

// followReader widens the focus on a reader for as long as that could help, and returns what the last
// pass to end has found.
func (a *analysis) followReader(reader uint32, steps int) *Result {
	f := &focus{reader: reader, covered: map[uint32]bool{reader: true}, wanted: map[uint32]bool{}}
	best := a.runPass(f, passSteps)
	if best.result.Incomplete != "" {
		f.alone = true
		return a.runPass(f, passSteps).result
	}
	for start := a.result.Steps; ; {
		doubted := best.widenFocus()
		if doubted == fromOutside {
			steps = min(steps, nameSteps)
		}
		left := steps - (a.result.Steps - start)
		if doubted == 0 || left <= 0 {
			return best.result
		}
		wider := a.runPass(f, left)
		if wider.result.Incomplete != "" {
			return best.result
		}
		best = wider
	}
}

func (a *analysis) runPass(f *focus, steps int) *analysis {
	pass := newAnalysis(a.shared, min(steps, a.limit-a.result.Steps))
	pass.outside, pass.requests = newOutside(f), fromUser
	pass.try(func() {
		pass.addRoots(pass.setUp)
		covered := slices.Sorted(maps.Keys(f.covered))
		pass.cover(pass.main)
		for _, function := range covered {
			if pass.isCalledFromOutside(function) {
				pass.cover(function)
			}
		}
		pass.solveRoots()
		for _, function := range covered {
			if !pass.summaryOf(function).followed { // it is dead, or called in a way that we cannot see
				pass.cover(function)
				pass.solveRoots()
			}
		}
	})
	a.result.Steps += pass.steps
	return pass
}

func (a *analysis) isCalledFromOutside(function uint32) bool {
	callers := a.index.callers[function]
	// Only in Go do we know who takes a function's address.
	isTaken := a.Go == nil && slices.Contains(a.callees[a.SignatureOf(function).Text], function)
	return len(callers) == 0 || isTaken || len(a.uncovered(callers)) > 0
}

func (a *analysis) uncovered(functions []uint32) []uint32 {
	a.spend(len(functions) / 8)
	return slices.DeleteFunc(slices.Clone(functions), func(f uint32) bool { return a.outside.covered[f] })
}

// widenFocus adds what could clear the doubts of this pass, and returns the inputs for which there was any such thing.
func (a *analysis) widenFocus() (helped inputSet) {
	o := a.outside
	before := focus{covered: maps.Clone(o.covered), wanted: maps.Clone(o.wanted)}
	for w, doubted := range o.doubts {
		if doubted&^o.settled != 0 && before.lacks(w) {
			helped |= doubted &^ o.settled
			o.widen(w)
		}
	}
	return helped
}
