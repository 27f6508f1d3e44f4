package taint

import (
	"cmp"
	"slices"
	"strings"
)

// setField sets a field in JavaScript, or an attribute in Python.
func (a *analysis) setField(target value, name string, v value) {
	putInto(target, v)
	a.eachTarget(target, func(o *object, isOnly bool) {
		if name == "length" && o.items != nil {
			count, _ := integerOf(v)
			a.set(o.items, &list{items: slices.Clip(o.list().items[:max(0, min(count, len(o.list().items)))])})
			return
		}
		if setter := a.setter(o, name); setter != nil {
			a.callMethod(setter, o, v)
			return
		}
		name := a.cellName(o, name)
		if !a.isPython && o.cell(name) == nil && o.cell(hiddenMark+name) != nil {
			name = hiddenMark + name
		}
		a.store(o.provide(name, absent), v, isOnly)
	})
}

func putInto(target, v value) {
	if u, isUnknown := target.(*unknown); isUnknown && u.given != nil {
		u.given.addWhole(v, deep)
	}
}

// eachTarget visits the objects that a target could be. If there are several, each may also stay as it was.
func (a *analysis) eachTarget(target value, visit func(o *object, isOnly bool)) {
	options := optionsOf(keeping(target, isSomething))
	a.steps += len(options)
	for _, option := range options {
		if o, isObject := option.(*object); isObject {
			visit(o, len(options) == 1)
		}
	}
}

func (a *analysis) store(c *cell, v value, isCertain bool) {
	if !isCertain {
		a.steps += len(optionsOf(c.value)) + len(optionsOf(v))
		v = join(c.value, v)
	}
	a.set(c, v)
}

func (a *analysis) setter(o *object, name string) value {
	found := o.own(name)
	for i := 0; found == nil && i < len(o.parents); i++ {
		found = a.inherited(o.parents[i], name)
	}
	if accessor, isObject := found.(*object); isObject && accessor.role == accessorRole && o.role != classRole {
		return keeping(accessor.own("set"), isSomething)
	}
	return nil
}

func (a *analysis) setIndex(target, key, v value) {
	putInto(target, v)
	isOneKey := len(optionsOf(key)) == 1
	a.eachTarget(target, func(o *object, isOnly bool) {
		if own := a.operator(o, "__setitem__"); own != nil && v != absent {
			a.call(own, o, key, v)
			return
		}
		for _, k := range optionsOf(key) {
			t, isText := k.(*text)
			switch {
			case isText && t.isConstant() && !a.isPython && isOnly && isOneKey && !strings.HasPrefix(t.is, hiddenMark):
				a.setField(o, t.is, v)
			case o.items != nil:
				a.putItem(o, k, v, isOnly && isOneKey)
			default:
				a.putOne(o, k, v, isOnly && isOneKey)
			}
		}
	})
}

// put sets an entry, and calls no setter.
func (a *analysis) put(o *object, key, v value) {
	keys := optionsOf(key)
	for _, k := range keys {
		a.putOne(o, k, v, len(keys) == 1)
	}
}

func (a *analysis) putOne(o *object, key, v value, isCertain bool) {
	name, isKnown := a.nameOf(key)
	if !isKnown {
		if v != absent && a.isLive {
			o.others = cmp.Or(o.others, &cell{born: o.born})
			o.others.key = join(o.others.key, key)
			a.store(o.others, v, false)
		}
		return
	}
	c := o.provide(name, absent)
	t, isText := key.(*text)
	if !isText || t.all != nil || strings.HasPrefix(name, hiddenMark) {
		c.key = key
	}
	a.store(c, v, isCertain)
}

func (a *analysis) putItem(o *object, key, v value, isCertain bool) {
	l := o.list().clone()
	a.steps += len(l.items) / 8
	position, isKnown := integerOf(key)
	if position < 0 {
		position += len(l.items)
	}
	switch {
	case v == absent:
		return
	case isKnown && position >= 0 && position < len(l.items) && isCertain:
		l.items[position] = v
	case isKnown && position >= 0 && position < len(l.items):
		l.items[position] = join(l.items[position], v)
	case isKnown && position == len(l.items) && isCertain:
		l.add(v)
	case isKnown:
		l.rest = join(l.rest, v)
	default:
		l = &list{rest: join(l.anyItem(), v)}
	}
	a.set(o.items, l)
}

func (a *analysis) copyFields(to *object, from value) {
	options := optionsOf(from)
	for _, option := range options {
		switch o := option.(type) {
		case *unknown:
			a.putOne(to, a.keys(o).rest, o, false)
		case *object:
			a.steps += len(o.cells)
			for _, c := range slices.Clone(o.cells) {
				if !c.isListed() {
					continue
				}
				v := a.ownValue(o, c)
				isCertain := len(options) == 1 && keeping(v, isPresent) == v
				a.putOne(to, c.keyValue(), orUndefined(keeping(v, isPresent)), isCertain)
			}
			if o.others != nil && o.others.value != nil {
				a.putOne(to, o.others.key, o.others.value, false)
			}
		}
	}
}
