package flow

import (
	"iter"
	"slices"
)

// A stack holds the cells of the stack, in pages by where they start. A page is never changed once
// made, so states share the pages in which they agree, and a large frame is cheap to copy and to join.
type stack []*page

type page struct {
	cells cells
	// end is the greatest end among the cells.
	end int64
}

const pageSize = 64

func newPage(list cells) *page {
	p := &page{cells: list}
	for _, c := range list {
		p.end = max(p.end, c.end)
	}
	return p
}

func (p *page) number() int64 { return p.cells[0].start / pageSize }

func (s stack) find(address int64) (i int, found bool) {
	return slices.BinarySearchFunc(s, address/pageSize, func(p *page, number int64) int { return int(p.number() - number) })
}

// within yields the cells that start before end, and end after start.
func (s stack) within(start, end int64) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for _, p := range s {
			if p.end <= start {
				continue
			}
			for _, c := range p.cells {
				if c.start >= end || c.end > start && !yield(c) {
					return
				}
			}
		}
	}
}

// add lets a place hold a value besides those that it may hold.
func (s *stack) add(c cell) {
	i, found := s.find(c.start)
	if !found {
		*s = slices.Insert(*s, i, newPage(cells{c}))
	} else if list := (*s)[i].cells; !list.covers(c) {
		list = append(make(cells, 0, len(list)+1), list...)
		list.add(c)
		(*s)[i] = newPage(list)
	}
}

// remove takes out, of the cells that are within start and end, those that are picked, and returns them.
func (s *stack) remove(start, end int64, picks func(cell) bool) (removed cells) {
	isPicked := func(c cell) bool { return c.start < end && c.end > start && picks(c) }
	for i := 0; i < len(*s); i++ {
		p := (*s)[i]
		if p.end <= start {
			continue
		}
		if p.cells[0].start >= end {
			break
		}
		if !slices.ContainsFunc(p.cells, isPicked) {
			continue
		}
		var kept cells
		for _, c := range p.cells {
			if isPicked(c) {
				removed = append(removed, c)
			} else {
				kept = append(kept, c)
			}
		}
		(*s)[i] = newPage(kept)
		if kept == nil {
			*s, i = slices.Delete(*s, i, i+1), i-1
		}
	}
	return removed
}

// change edits the cells that are within start and end.
func (s *stack) change(start, end int64, edit func(*cell)) {
	for _, c := range s.remove(start, end, func(cell) bool { return true }) {
		edit(&c)
		s.add(c)
	}
}

// removeBelow takes out the cells that start below an address.
func (s *stack) removeBelow(address int64) { s.remove(0, address, func(cell) bool { return true }) }

// replace makes a place with no stride hold a value and no other. Of a cell that it partly
// covers, the rest stays.
func (s *stack) replace(c cell) {
	for _, old := range s.remove(c.start, c.end, func(cell) bool { return true }) {
		for rest := range old.without(c.place) {
			s.add(rest)
		}
	}
	s.add(c)
}

// merge adds the cells of another path. It reports whether any is new, and the work that it took.
func (s *stack) merge(other stack) (changed bool, work int) {
	i := 0
	for _, theirs := range other {
		for i < len(*s) && (*s)[i] != theirs && (*s)[i].number() < theirs.number() {
			i++
		}
		switch {
		case i < len(*s) && (*s)[i] == theirs:
		case i == len(*s) || (*s)[i].number() != theirs.number():
			*s, changed = slices.Insert(*s, i, theirs), true
		default:
			joined, grew := (*s)[i].joined(theirs)
			(*s)[i], changed, work = joined, changed || grew, work+1+len(theirs.cells)/4
		}
	}
	return changed, work
}

// joined returns a page that covers p and another, and is one of them if it can be.
func (p *page) joined(other *page) (joined *page, grew bool) {
	list, isCopy := p.cells, false
	for i, c := range other.cells {
		if i < len(list) && list[i] == c || list.covers(c) {
			continue
		}
		if !isCopy {
			list, isCopy = slices.Clone(list), true
		}
		grew = list.add(c) || grew
	}
	switch {
	case slices.Equal(list, other.cells):
		return other, grew
	case isCopy:
		return newPage(list), grew
	}
	return p, false
}
