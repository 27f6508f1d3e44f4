package taint

import (
	"cmp"
	"unicode/utf8"
)

// keys has a key that may be absent too, since its value then says so.
func (a *analysis) keys(v value) *list {
	all := &list{}
	switch o := v.(type) {
	case *either:
		return joinedLists(cmp.Or(keeping(v, isSomething), value(undefined)), a.keys)
	case *unknown:
		a.doubts++
		all.rest = mixture{o.taint, o.via}.hole()
	case *object:
		a.steps += len(o.cells)
		for _, c := range o.cells {
			if c.isListed() && (c.name != "prototype" || o.code == nil) {
				all.add(c.keyValue())
			}
		}
		if o.items != nil {
			for i := range o.list().items {
				all.add(textOf(formatNumber(float64(i))))
			}
			if o.list().rest != nil {
				all.rest = anyText
			}
		}
		if o.others != nil && o.others.value != nil {
			all.rest = join(all.rest, o.others.key)
		}
	}
	return all
}

// entries returns a pair for each key. Those under keys that are not known do not hold the values of the others.
func (a *analysis) entries(v value) *list {
	all := &list{}
	switch o := v.(type) {
	case *either:
		return joinedLists(cmp.Or(keeping(v, isSomething), value(undefined)), a.entries)
	case *unknown:
		all.rest = a.listOf(a.keys(o).rest, o)
	case *object:
		a.steps += len(o.cells)
		for _, c := range o.cells {
			if c.isListed() && (c.name != "prototype" || o.code == nil) {
				all.add(a.listOf(c.keyValue(), orUndefined(keeping(a.ownValue(o, c), isPresent))))
			}
		}
		if o.items != nil {
			for i, item := range o.list().items {
				all.add(a.listOf(textOf(formatNumber(float64(i))), item))
			}
			if rest := o.list().rest; rest != nil {
				all.rest = a.listOf(anyText, rest)
			}
		}
		if o.others != nil && o.others.value != nil {
			all.rest = join(all.rest, a.listOf(o.others.key, o.others.value))
		}
	}
	return all
}

func joinedLists(v value, of func(value) *list) *list {
	var lists []*list
	for _, option := range optionsOf(v) {
		lists = append(lists, of(option))
	}
	return joinLists(lists...)
}

// iterate returns what a loop over a value gets.
func (a *analysis) iterate(v value) *list {
	switch v := v.(type) {
	case *either:
		a.steps += len(v.options)
		return joinedLists(cmp.Or(keeping(v, isSomething), value(undefined)), a.iterate)
	case *unknown:
		a.doubts++
		return &list{rest: v}
	case *text:
		return v.characters()
	case *object:
		return a.iterateObject(v)
	}
	return &list{}
}

func (a *analysis) iterateObject(o *object) *list {
	if o.items != nil {
		return o.list()
	}
	if !a.descend() {
		return &list{rest: anything}
	}
	defer a.ascend()
	for _, name := range []string{"__iter__", "__aiter__", "@@iterator", "@@asyncIterator"} {
		if method := keeping(a.method(o, name), isFunction); method != nil {
			iterator := a.invoke(method, &call{this: o})
			if iterator != o {
				return a.iterate(iterator)
			}
		}
	}
	for _, name := range []string{"__next__", "__anext__", "next"} {
		if method := keeping(a.method(o, name), isFunction); method != nil {
			var item value
			a.maybe(func() { item = a.await(a.invoke(method, &call{this: o})) })
			if name == "next" {
				item = a.get(item, "value")
			}
			return &list{rest: item}
		}
	}
	if o.role == dictRole {
		return a.keys(o)
	}
	return &list{rest: o.unknownPart()}
}

func isFunction(v value) bool {
	o, isObject := v.(*object)
	return isObject && o.code != nil
}

func (t *text) characters() *list {
	l := &list{}
	for i := 0; i < len(t.is); {
		_, width := utf8.DecodeRuneInString(t.is[i:])
		switch {
		case t.is[i] == hole[0] && t.isBytes:
			l.rest = t.slice(i, len(t.is)).mixture().number()
			return l
		case t.is[i] == hole[0]:
			l.rest = t.slice(i, len(t.is)).mixture().changed().hole()
			return l
		case t.isBytes:
			l.add(t.character(i))
			width = 1
		default:
			l.add(t.slice(i, i+width))
		}
		i += width
	}
	return l
}
