package taint

import (
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// A cell is a field, a variable or a list's items: all that a program can change.
type cell struct {
	// key is the name as the program gave it, or nil if that was a constant text.
	name       string
	key, value value
	// born is that of its object, and noted is the last search of the trail that met it.
	born, noted int
}

// An object is also a list, a function, a class, a module or a scope.
type object struct {
	role role
	// born is the number of the last region that was opened before it was made.
	born  int
	cells []*cell
	index map[string]*cell
	// others has what was put under keys that are not known.
	others *cell
	// items holds a list, if it is one.
	items *cell

	parents []*object
	// beyond is the value of a field that it lacks, if it is known only in part.
	beyond value
	// outer is the scope around a scope.
	outer *object
	code  *code
}

type role uint8

const (
	_ role = iota // a plain object
	// dictRole is Python's dict, whose keys are not its attributes.
	dictRole
	classRole
	moduleRole
	accessorRole
	promiseRole
	// superRole is what Python's super() returns.
	superRole
)

// code is what a call of an object runs: a function of the program or the models, or one of ours.
type code struct {
	node   *tree.Node
	scope  *object
	native native
	// self is the first argument of a bound method of Python.
	self value
	// binding says what a method of Python is bound to.
	binding binding
}

type binding uint8

const (
	toInstance binding = iota
	toClass
	toNothing
)

// hiddenMark starts the name of a field that is not listed among the keys. JavaScript's private fields have it too.
const hiddenMark = "#"

func (a *analysis) newObject(parents ...*object) *object {
	return &object{born: a.regions, parents: parents}
}

func (a *analysis) newList(l *list) *object {
	return &object{born: a.regions, items: &cell{value: l, born: a.regions}}
}

func (a *analysis) listOf(items ...value) *object { return a.newList(&list{items: items}) }

func (o *object) list() *list { return o.items.value.(*list) }

func (o *object) cell(name string) *cell {
	if o.index != nil {
		return o.index[name]
	}
	for _, c := range o.cells {
		if c.name == name {
			return c
		}
	}
	return nil
}

// provide returns a cell, which it adds if need be with the value that it had before there was one.
func (o *object) provide(name string, before value) *cell {
	const mostUnindexed = 8
	if c := o.cell(name); c != nil {
		return c
	}
	c := &cell{name: name, value: before, born: o.born}
	o.cells = append(o.cells, c)
	switch {
	case o.index != nil:
		o.index[name] = c
	case len(o.cells) > mostUnindexed:
		o.index = make(map[string]*cell, 2*len(o.cells))
		for _, c := range o.cells {
			o.index[c.name] = c
		}
	}
	return c
}

// define sets a field for good, on every path.
func (o *object) define(name string, v value) { o.provide(name, v).value = v }

// own returns nil for a field that is not set.
func (o *object) own(name string) value {
	c := o.cell(name)
	if c == nil || c.value == absent {
		return nil
	}
	return c.value
}

func (c *cell) isListed() bool {
	return c.value != nil && c.value != absent && (c.key != nil || !strings.HasPrefix(c.name, hiddenMark))
}

func (c *cell) keyValue() value {
	if c.key == nil {
		return textOf(c.name)
	}
	return c.key
}

func (o *object) eachPart(visit func(value)) {
	for _, c := range o.cells {
		visit(c.key)
		visit(c.value)
	}
	if o.others != nil {
		visit(o.others.key)
		visit(o.others.value)
	}
	if o.items != nil {
		for _, item := range o.list().items {
			visit(item)
		}
		visit(o.list().rest)
	}
}

// inherits reports whether an object comes from another, and whether it might, by way of one that is not known.
func (o *object) inherits(ancestor *object) (does, might bool) {
	might = o.beyond != nil
	for _, parent := range o.parents {
		if parent == ancestor {
			return true, true
		}
		parentDoes, parentMight := parent.inherits(ancestor)
		does, might = does || parentDoes, might || parentMight
	}
	return does, might
}

// ancestors counts an object's parents and theirs, up to a limit.
func (o *object) ancestors(limit int) (count int) {
	for _, parent := range o.parents {
		if count < limit {
			count += 1 + parent.ancestors(limit-count-1)
		}
	}
	return count
}

// extend adds a parent, unless that would make a circle, or a tree that takes too long to search.
func (o *object) extend(parent value) {
	const mostAncestors = 40
	for _, option := range optionsOf(parent) {
		switch p := option.(type) {
		case *unknown:
			o.beyond = p
		case *object:
			isBelow, _ := p.inherits(o)
			if p != o && !isBelow && o.ancestors(mostAncestors)+p.ancestors(mostAncestors) < mostAncestors {
				o.parents = append(o.parents, p)
			}
		}
	}
}
