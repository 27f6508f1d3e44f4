package taint

import "slices"

// There is one state, which a path changes in place. A trail has what it overwrote, so that the state can be
// put back for the next path. Where paths meet, each cell that any of them changed gets the join of their values.

type change struct {
	cell  *cell
	value value
}

// A region is code at whose end paths meet: a branch, a loop, a function or a try.
type region struct {
	outer *region
	// number tells the objects made in it from older ones. Only changes to the older ones need be undone.
	number, mark int
	when         *conditions
	exits        []exit
	result       gathering
	// isLeft says that its only path has reached its end, and that the state is still that path's.
	isLeft bool
}

type exit struct {
	changes []change
	when    *conditions
}

func (a *analysis) set(c *cell, v value) {
	if !a.isLive || c.value == v {
		return
	}
	if c.born < a.region.number {
		a.trail = append(a.trail, change{c, c.value})
	}
	c.value = v
}

func (a *analysis) open() *region {
	a.regions++
	a.region = &region{outer: a.region, number: a.regions, mark: len(a.trail), when: a.when}
	return a.region
}

// mayLeave notes that the path in hand could go to a region's end, with a value.
func (a *analysis) mayLeave(r *region, result value) {
	if !a.isLive {
		return
	}
	a.searches++
	a.steps += (len(a.trail)-r.mark)/4 + len(optionsOf(result))
	a.oldestLeft = min(a.oldestLeft, r.number)
	var changes []change
	for _, old := range a.trail[r.mark:] {
		if c := old.cell; c.noted != a.searches {
			c.noted = a.searches
			changes = append(changes, change{c, a.under(r, c.value)})
		}
	}
	r.exits = append(r.exits, exit{changes, a.when})
	r.result.add(a.under(r, result))
}

// under ties a value to the conditions that the path has met since a region began.
func (a *analysis) under(r *region, v value) value {
	b, isBoolean := v.(*boolean)
	switch {
	case a.when == r.when:
		return v
	case !isBoolean:
		return a.passing(v)
	}
	tied := *b
	if b.canBeTrue {
		tied.ifTrue = a.when.and(b.ifTrue)
	}
	if b.canBeFalse {
		tied.ifFalse = a.when.and(b.ifFalse)
	}
	return &tied
}

// leave ends the path in hand at a region's end.
func (a *analysis) leave(r *region, result value) {
	a.mayLeave(r, result)
	a.isLive = false
}

// finish is like leave, for a region that has no further path to try. It is quick if there was no other.
func (a *analysis) finish(r *region, result value) {
	if !a.isLive || a.region != r || len(r.exits) > 0 {
		a.leave(r, result)
		return
	}
	r.isLeft, a.isLive = true, false
	r.result.add(result)
}

func (a *analysis) undo(r *region) {
	for _, old := range slices.Backward(a.trail[r.mark:]) {
		old.cell.value = old.value
	}
	a.trail = a.trail[:r.mark]
}

// restart begins another path at a region's start.
func (a *analysis) restart(r *region) {
	a.undo(r)
	a.isLive, a.when = !a.isSpent(), r.when
}

// close joins the paths that reached a region's end, and returns their value.
func (a *analysis) close(r *region) value {
	a.region = r.outer
	if r.isLeft {
		kept := slices.DeleteFunc(a.trail[r.mark:], func(old change) bool { return old.cell.born >= a.region.number })
		a.trail, a.isLive = a.trail[:r.mark+len(kept)], !a.isSpent()
		return orUndefined(r.result.value())
	}
	a.restart(r)
	switch len(r.exits) {
	case 0:
		a.isLive = false
	case 1:
		a.when = r.exits[0].when
		for _, c := range r.exits[0].changes {
			a.set(c.cell, c.value)
		}
	default:
		a.joinExits(r.exits)
	}
	return orUndefined(r.result.value())
}

func (a *analysis) joinExits(exits []exit) {
	type tally struct {
		change
		exits int
	}
	var tallies []tally
	var places map[*cell]int
	for _, e := range exits {
		for _, c := range e.changes {
			if places == nil {
				places = make(map[*cell]int, len(e.changes))
			}
			i, isKnown := places[c.cell]
			if !isKnown {
				i, tallies = len(tallies), append(tallies, tally{change: change{cell: c.cell}})
				places[c.cell] = i
			}
			a.steps += len(optionsOf(c.value))
			tallies[i].value = join(tallies[i].value, c.value)
			tallies[i].exits++
		}
	}
	for _, t := range tallies {
		if t.exits < len(exits) {
			t.value = join(t.cell.value, t.value)
		}
		a.set(t.cell, t.value)
	}
}

// alternatives takes each of several paths from the state in hand.
func (a *analysis) alternatives(count int, take func(i int) value) value {
	if count == 1 || !a.isLive {
		return take(0)
	}
	r := a.open()
	a.forks++
	for i := range count {
		a.restart(r)
		a.leave(r, take(i))
	}
	a.forks--
	return a.close(r)
}

// forEachOption takes a path for each option of a value.
func (a *analysis) forEachOption(v value, take func(option value) value) value {
	several, isEither := v.(*either)
	if !isEither {
		return take(v)
	}
	return a.alternatives(len(several.options), func(i int) value { return take(several.options[i]) })
}

// branch takes the paths that a test allows.
func (a *analysis) branch(test *boolean, take func(isTrue bool) value) value {
	if test.isCertain() {
		return take(test.canBeTrue)
	}
	return a.alternatives(2, func(i int) value {
		a.assume(test, i == 0)
		return take(i == 0)
	})
}

// maybe takes a path, and also goes on without it.
func (a *analysis) maybe(take func()) {
	a.branch(perhaps, func(isTaken bool) value {
		if isTaken {
			take()
		}
		return nil
	})
}

// forGood runs code whose changes hold on every path, as those of a module do, which runs only once.
func (a *analysis) forGood(run func()) {
	region, trail, when, forks, wasLive := a.region, a.trail, a.when, a.forks, a.isLive
	a.region, a.trail, a.when, a.forks = &region0, nil, nil, 0
	a.guarded(run)
	a.region, a.trail, a.when, a.forks, a.isLive = region, trail, when, forks, wasLive && !a.isSpent()
}

// region0 is older than every object, so nothing is undone in it.
var region0 region
