package trigger

import (
	"slices"
	"sort"
)

// Halves divides a trigger. When the server starts and how it ends go with both halves, and so does
// a wait that comes just before the end. The second is nil if there is nothing to divide.
func (t Trigger) Halves() (first, second Trigger) {
	isShared := func(c Change) bool {
		return c.Kind == Clock || c.Kind == Signal || c.Kind == Wait && slices.Index(t, c) == len(t)-2
	}
	own := slices.DeleteFunc(slices.Clone(t), isShared)
	shared := slices.DeleteFunc(slices.Clone(t), func(c Change) bool { return !isShared(c) })
	if len(own) < 2 {
		return t, nil
	}
	return slices.Concat(own[:len(own)/2], shared), slices.Concat(own[len(own)/2:], shared)
}

// Narrow returns few of the changes, the earliest that will do, with which something still shows.
// It takes about log n tries for each change that is needed.
func (t Trigger) Narrow(shows func(Trigger) bool) Trigger {
	const most = 3
	var needed Trigger
	for rest := t; len(rest) > 0; {
		last := sort.Search(len(rest)-1, func(i int) bool { return shows(slices.Concat(rest[:i+1], needed)) })
		needed, rest = slices.Concat(rest[last:last+1], needed), rest[:last]
		if len(rest) == 0 || shows(needed) {
			break
		}
		if len(needed) == most {
			return slices.Concat(rest, needed)
		}
	}
	return needed
}
