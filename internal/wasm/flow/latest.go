package flow

import (
	"cmp"
	"slices"
)

// An object's cells hold whatever is ever stored in it, so by them a secret that was overwritten is still there.
// A state therefore also has snapshots, which say what some bytes hold just now. One is of use only through
// a pointer that leads to a single piece of memory: a static variable, or the latest of what a call allocates.

// A snapshot has all that some spans of an object hold. It is never changed once made.
type snapshot struct {
	object *object
	// spans are in order, and do not touch.
	spans []span
	cells cells
	// size is that of the allocation.
	size *value
}

type span struct{ start, end int64 }

// snapshots are in the order of their objects. The list is never changed once made.
type snapshots []*snapshot

// These bound the cost of a state. Leaving a snapshot out only makes for false alarms.
const (
	mostSnapshots     = 64
	mostSnapshotCells = 256
)

func (list snapshots) find(o *object) (i int, found bool) {
	return slices.BinarySearchFunc(list, o.id, func(s *snapshot, id int) int { return s.object.id - id })
}

func (list snapshots) of(o *object) *snapshot {
	if i, found := list.find(o); found {
		return list[i]
	}
	return nil
}

func (a *analysis) setSnapshot(s *snapshot) {
	list := slices.Clone(a.state.snapshots)
	a.spend(1 + len(s.cells)/8 + len(list)/32)
	if i, found := list.find(s.object); found {
		list[i] = s
	} else {
		list = slices.Insert(list, i, s)
	}
	list = slices.DeleteFunc(list, func(s *snapshot) bool { return len(s.cells) > mostSnapshotCells })
	if len(list) > mostSnapshots { // the first is of the static data, or else is the oldest
		list = slices.Delete(list, 1, 2)
	}
	a.state.snapshots = list
}

// joined returns what holds on both of two paths, and whether that is less than in list.
func (list snapshots) joined(other snapshots) (both snapshots, changed bool, work int) {
	if slices.Equal(list, other) {
		return list, false, 0
	}
	for _, s := range list {
		joined := s.joined(other.of(s.object))
		if joined != nil {
			both = append(both, joined)
		}
		if joined != s {
			changed, work = true, work+1+len(s.cells)/4
		}
	}
	return both, changed, work + len(list)/8
}

// joined returns s itself if it covers the other, and nil if nothing holds in both.
func (s *snapshot) joined(other *snapshot) *snapshot {
	if s == other || other == nil {
		return other
	}
	both := &snapshot{object: s.object, cells: s.cells, size: join(s.size, other.size)}
	for _, x := range s.spans {
		for _, y := range other.spans {
			if common := (span{max(x.start, y.start), min(x.end, y.end)}); common.start < common.end {
				both.spans = append(both.spans, common)
			}
		}
	}
	grew := false
	for _, c := range other.cells {
		if !both.cells.covers(c) {
			if !grew {
				both.cells, grew = slices.Clone(both.cells), true
			}
			both.cells.add(c)
		}
	}
	switch {
	case both.spans == nil || len(both.cells) > mostSnapshotCells:
		return nil
	case grew || both.size != s.size || !slices.Equal(both.spans, s.spans):
		return both
	}
	return s
}

// has reports whether the snapshot tells all about the bytes that two places have in common.
func (s *snapshot) has(p, q place) bool {
	return slices.ContainsFunc(s.spans, func(x span) bool { return x.start <= max(p.start, q.start) && min(p.end, q.end) <= x.end })
}

// isSingle reports whether a target leads to one piece of memory, and the running code is that which
// keeps snapshots of it.
func (a *analysis) isSingle(t target) bool {
	return (t.latest || t.object.isOnly) && t.object.thread == a.context.thread && t.object.sharedWith == nil
}

// snapshotFor returns the snapshot that holds for a target, or nil.
func (a *analysis) snapshotFor(t target) *snapshot {
	if !a.isSingle(t) {
		return nil
	}
	return a.state.snapshots.of(t.object)
}

// current returns the cells that a place may hold now.
func (s *snapshot) current(p place) cells {
	found := slices.Concat(s.cells, s.object.concurrent)
	for _, c := range s.object.cells {
		if !s.has(c.place, p) {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, compareCells)
	return found
}

// overwrite records that a place with no stride holds a value and no other.
func (a *analysis) overwrite(o *object, c cell) {
	old := cmp.Or(a.state.snapshots.of(o), &snapshot{size: unknown})
	s, written := &snapshot{object: o, size: old.size}, span{c.start, c.end}
	for _, x := range old.spans {
		if x.end < written.start || x.start > written.end {
			s.spans = append(s.spans, x)
		} else {
			written = span{min(x.start, written.start), max(x.end, written.end)}
		}
	}
	s.spans = append(s.spans, written)
	slices.SortFunc(s.spans, func(x, y span) int { return cmp.Compare(x.start, y.start) })
	for _, held := range old.cells {
		for rest := range held.without(c.place) {
			if isPastEnd := s.size.isConstant() && rest.start >= s.size.number; !isPastEnd {
				s.cells.add(rest)
			}
		}
	}
	s.cells.add(c)
	a.setSnapshot(s)
}

// addToSnapshot lets a place hold a value besides those that it holds now.
func (a *analysis) addToSnapshot(o *object, c cell) {
	if old := a.state.snapshots.of(o); old != nil && !old.cells.covers(c) {
		s := *old
		s.cells = slices.Clone(s.cells)
		s.cells.add(c)
		a.setSnapshot(&s)
	}
}

// allocateLatest returns a pointer to a new and empty piece of memory, of those that an object stands for.
func (a *analysis) allocateLatest(o *object, size *value) *value {
	o.isOnly = !a.context.repeats && !a.isInLoop()
	if a.isInLoop() {
		a.age(func(other *object) bool { return other == o })
	}
	a.setSnapshot(&snapshot{object: o, spans: []span{{0, endless}}, size: size})
	return pointerTo(target{object: o, latest: !o.isOnly})
}

// age is called before some objects may be allocated again. What the state has of them is then no longer the latest.
func (a *analysis) age(isRenewed func(*object) bool) {
	s := a.state
	ageCells := func(list cells) (aged cells, changed bool) {
		a.spend(len(list) / 8)
		for i, c := range list {
			if v := c.value.aged(isRenewed); v != c.value {
				if !changed {
					aged, changed = slices.Clone(list), true
				}
				aged[i].value = v
			}
		}
		return aged, changed
	}
	a.spend(1 + (len(s.locals)+len(s.stack)+len(s.snapshots))/8)
	for _, values := range [][]*value{s.locals, s.operands, s.globals[:]} {
		for i, v := range values {
			values[i] = v.aged(isRenewed)
		}
	}
	for i, p := range s.stack {
		if aged, changed := ageCells(p.cells); changed {
			s.stack[i] = newPage(aged)
		}
	}
	for _, old := range s.snapshots {
		aged, changed := ageCells(old.cells)
		if !changed {
			aged = old.cells
		}
		if size := old.size.aged(isRenewed); changed || size != old.size {
			a.setSnapshot(&snapshot{old.object, old.spans, aged, size})
		}
	}
}

// isWhole reports whether a target and a size span all of a piece of memory.
func (a *analysis) isWhole(t target, size *value) bool {
	s := a.snapshotFor(t)
	if s == nil || t.offset != 0 || t.stride != 0 {
		return false
	}
	return size.isConstant() && s.size.isConstant() && size.number >= s.size.number || size.length.of != nil && size.length == s.size.length && size.length.role == isLength
}

// assumeEmpty is called on a path on which a length is zero, such as that by which Go skips the clearing of an empty slice.
func (a *analysis) assumeEmpty(of *object) {
	for _, s := range a.state.snapshots {
		if s.size.length == (length{of, isLength}) {
			a.setSnapshot(&snapshot{object: s.object, spans: []span{{0, endless}}, size: s.size})
		}
	}
}
