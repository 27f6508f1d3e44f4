package taint

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

func (a *analysis) newScope(outer *object) *object { return &object{born: a.regions, outer: outer} }

// find returns the cell of a variable, or nil.
func (o *object) find(name string) *cell {
	for scope := o; scope != nil; scope = scope.outer {
		if c := scope.cell(name); c != nil && c.value != nil && c.value != absent {
			return c
		}
	}
	return nil
}

func (a *analysis) variable(name string) value {
	c := a.frame.scope.find(name)
	if c == nil {
		return anything
	}
	return c.value
}

func (a *analysis) builtin(name string) value {
	c := a.core.find(name)
	if c == nil {
		return anything
	}
	return c.value
}

// assign gives a value to a target, which may be a pattern.
func (a *analysis) assign(target *tree.Node, v value, declares bool) {
	if !a.isLive {
		return
	}
	switch kids := target.Kids; target.Op {
	case tree.Name:
		a.assignVariable(target.Name, v, declares)
	case tree.Get:
		a.setField(a.evaluate(kids[0]), target.Name, v)
	case tree.Index:
		a.setIndex(a.evaluate(kids[0]), a.evaluate(kids[1]), v)
	case tree.Default:
		a.assign(kids[0], a.withDefault(v, kids[1]), declares)
	case tree.Array:
		a.assignItems(kids, a.iterate(v), declares)
	case tree.Object:
		var taken []value
		for _, kid := range kids {
			if kid.Op == tree.Spread {
				a.assign(kid.Kids[0], a.without(v, taken), declares)
			} else {
				taken = append(taken, a.evaluate(kid.Kids[0]))
				a.assign(kid.Kids[1], a.passing(a.index(v, taken[len(taken)-1])), declares)
			}
		}
	}
}

func (a *analysis) assignVariable(name string, v value, declares bool) {
	scope := a.frame.scope
	for !declares && scope.cell(name) == nil && scope.outer != nil && scope.role != moduleRole {
		scope = scope.outer
	}
	a.set(scope.provide(name, nil), v)
}

func (a *analysis) withDefault(v value, fallback *tree.Node) value {
	given := keeping(v, func(option value) bool { return option != undefined && option != absent })
	_, isUnknown := v.(*unknown)
	switch {
	case given == nil:
		return a.evaluate(fallback)
	case given == v && !isUnknown:
		return v
	}
	return a.branch(perhaps, func(isGiven bool) value {
		if isGiven {
			return given
		}
		return a.evaluate(fallback)
	})
}

func (a *analysis) assignItems(targets []*tree.Node, l *list, declares bool) {
	for i, target := range targets {
		if target.Op != tree.Spread {
			a.assign(target, orUndefined(l.at(i)), declares)
			continue
		}
		// Python lets more targets follow, which take the last items.
		rest, last := l.from(i), targets[i+1:]
		middle := max(0, len(rest.items)-len(last))
		if rest.rest != nil && len(last) > 0 {
			a.assignItems(last, &list{rest: rest.anyItem()}, declares)
		} else {
			a.assignItems(last, rest.from(middle), declares)
		}
		a.assign(target.Kids[0], a.newList(&list{slices.Clip(rest.items[:middle]), rest.rest}), declares)
		return
	}
}

// without returns a copy of an object that lacks some keys.
func (a *analysis) without(v value, keys []value) value {
	if _, isUnknown := v.(*unknown); isUnknown {
		return v
	}
	rest := a.newRecord()
	a.copyFields(rest, v)
	for _, key := range keys {
		a.put(rest, key, absent)
	}
	return rest
}
