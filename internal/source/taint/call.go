package taint

import (
	"cmp"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// A call is what a function is given.
type call struct {
	this value
	list
	// named is a dict of Python's named arguments, or nil.
	named *object
	// isAwaited says that no promise need be made of the result.
	isNew, isAwaited bool
}

func (c *call) argument(i int) value { return orUndefined(c.at(i)) }

func (a *analysis) closure(n *tree.Node) *object {
	scope := a.frame.scope
	if scope.role == classRole { // a method does not see the names in its class
		scope = scope.outer
	}
	function := a.newObject()
	function.code = &code{node: n, scope: scope}
	if n.At != 0 {
		a.remember(function)
	}
	return function
}

func (a *analysis) class(n *tree.Node) *object {
	f := a.frame
	outer, around := f.scope, f.scope
	if around.role == classRole {
		around = around.outer
	}
	class := a.newScope(a.newScope(around))
	class.role = classRole
	class.outer.define("__class__", class)
	class.define("__name__", textOf(n.Name))
	for _, base := range a.items(n.Kids[0].Kids).items {
		class.extend(base)
	}
	f.scope = class
	a.evaluate(n.Kids[1])
	f.scope = outer
	return class
}

func (a *analysis) callNode(n *tree.Node, isAwaited bool) value {
	callee, f := n.Kids[0], a.frame
	c := &call{this: undefined, isNew: n.Op == tree.New, isAwaited: isAwaited}
	var receiver, key, function value
	switch {
	case callee.Op == tree.Get && !c.isNew:
		receiver = a.evaluate(callee.Kids[0])
	case callee.Op == tree.Index && !c.isNew && !a.isPython:
		receiver, key = a.evaluate(callee.Kids[0]), a.evaluate(callee.Kids[1])
	default:
		function = a.evaluate(callee)
	}
	a.arguments(c, n.Kids[1:])
	f.at = cmp.Or(n.At, f.at)
	invoke := func(function value, c *call) value {
		if n.Traits&tree.Optional != 0 && keeping(function, isSomething) == nil {
			return undefined
		}
		return a.invoke(function, c)
	}
	if receiver == nil {
		return invoke(function, c)
	}
	receiver = keeping(receiver, isSomething)
	if receiver == nil { // as after "?.", or on a path that is never taken
		return undefined
	}
	return a.forEachOption(receiver, func(this value) value {
		own := *c
		own.this = this
		if key != nil {
			return invoke(join(a.index(this, key), a.anyMethod(this, key)), &own)
		}
		return invoke(a.method(this, callee.Name), &own)
	})
}

func (a *analysis) arguments(c *call, nodes []*tree.Node) {
	first := slices.IndexFunc(nodes, func(n *tree.Node) bool { return n.Op == tree.Named || n.Op == tree.SpreadNamed })
	if first < 0 {
		c.list = *a.items(nodes)
		return
	}
	c.list, c.named = *a.items(nodes[:first]), a.newRecord()
	for _, n := range nodes[first:] {
		if n.Op == tree.Named {
			a.put(c.named, textOf(n.Name), a.evaluate(n.Kids[0]))
		} else {
			a.copyFields(c.named, a.evaluate(n.Kids[0]))
		}
	}
}

// method is like get, but the models know some methods by their names: on a value that is
// not known, and on a copy of a library that is bundled with the server.
func (a *analysis) method(receiver value, name string) value {
	o, isObject := receiver.(*object)
	for _, like := range a.lookAlikes[name] {
		if isObject && !slices.ContainsFunc(like.marks, func(mark string) bool { return a.inherited(o, mark) == nil }) {
			return like.method
		}
	}
	found := a.get(receiver, name)
	if _, isUnknown := found.(*unknown); isUnknown {
		if known := a.inherited(a.kinds["unknown"], name); known != nil {
			return a.readied(known, receiver)
		}
	}
	return found
}

type lookAlike struct {
	marks  []string
	method value
}

func (a *analysis) call(function value, arguments ...value) value {
	return a.invoke(function, &call{this: undefined, list: list{items: arguments}})
}

// callMethod takes a function that is not bound.
func (a *analysis) callMethod(function, this value, arguments ...value) value {
	if a.isPython {
		return a.call(function, slices.Insert(arguments, 0, this)...)
	}
	return a.invoke(function, &call{this: this, list: list{items: arguments}})
}

func (a *analysis) invoke(function value, c *call) value {
	if !a.isLive {
		return undefined
	}
	if !a.descend() {
		return a.cutOff(c)
	}
	defer a.ascend()
	callable := keeping(function, func(option value) bool {
		_, isObject := option.(*object)
		_, isUnknown := option.(*unknown)
		return isObject || isUnknown
	})
	if callable == nil { // more likely a gap in the models than a fault of the server's
		if isPlainObject(c.this) || isNothing(c.this) {
			return a.callUnknown(anything, c)
		}
		return a.callUnknown((&unknown{from: computing}).with(mixtureOf(c.this)), c)
	}
	return a.forEachOption(callable, func(option value) value {
		o, isObject := option.(*object)
		switch {
		case !isObject:
			return a.callUnknown(option.(*unknown), c)
		case o.role == classRole:
			return a.instantiate(o, c)
		case o.code == nil:
			return a.callObject(o, c)
		case o.code.native != nil:
			return orUndefined(o.code.native(a, c))
		case c.isNew:
			return a.construct(o, c)
		}
		return a.callClosure(o, c)
	})
}

// isPlainObject is false for text, numbers and lists, whose methods give back what they hold.
func isPlainObject(v value) bool {
	o, isObject := v.(*object)
	return isObject && o.items == nil
}

func (a *analysis) callObject(o *object, c *call) value {
	if method := keeping(a.get(o, "__call__"), isFunction); method != nil && a.isPython {
		return a.invoke(method, c)
	}
	beyond, _ := o.unknownPart().(*unknown)
	return a.callUnknown(cmp.Or(beyond, anything), c)
}

// callUnknown takes a function to call any function that it is given.
func (a *analysis) callUnknown(function *unknown, c *call) value {
	const mostCallbacks = 3 // a value that could be more is most likely only looked at
	a.doubts++
	made := mixture{function.taint, function.via}
	result := &unknown{from: function.from, given: function.given}
	given := slices.Clone(c.items)
	if c.named != nil {
		c.named.eachPart(func(part value) { given = append(given, part) })
	}
	for _, v := range append(given, c.rest) {
		callback := keeping(v, isFunction)
		switch {
		case callback != nil && len(optionsOf(v)) <= mostCallbacks:
			a.maybe(func() {
				a.guarded(func() {
					a.invoke(callback, &call{this: anything, list: list{rest: &unknown{taint: function.taint, via: function.via}}})
				})
			})
		case function.from == computing:
			made.addWhole(v, deep)
			if part, isUnknown := v.(*unknown); isUnknown {
				result.given = cmp.Or(result.given, part.given)
			}
		case function.from == noLibrary && !isPlainObject(v) && !c.isNew:
			made.addWhole(v, 1)
		}
	}
	if function.from == computing {
		result.given = cmp.Or(result.given, &mixture{})
		result.given.add(made.changed().taint, made.via)
		made = made.changed()
	}
	return result.with(made)
}

func (a *analysis) construct(function *object, c *call) value {
	instance := a.newObject()
	instance.extend(a.get(function, "prototype"))
	own := *c
	own.this, own.isNew = instance, false
	result := a.callClosure(function, &own)
	return mapped(result, func(option value) value {
		if _, isObject := option.(*object); isObject {
			return option
		}
		if u, isUnknown := option.(*unknown); isUnknown && function.code.node.At == 0 {
			return u
		}
		return instance
	})
}

// instantiate is Python's call of a class. A model's class that is text, a number or a list has __make__ instead of __init__.
func (a *analysis) instantiate(class *object, c *call) value {
	if maker := class.own("__make__"); maker != nil {
		return a.invoke(maker, c)
	}
	instance := a.newObject(class)
	if isDict, _ := class.inherits(a.kinds["dict"]); isDict {
		instance.role = dictRole
	}
	if isList, _ := class.inherits(a.kinds["list"]); isList {
		instance.items = &cell{value: &list{}, born: instance.born}
	}
	initializer := a.inherited(class, "__init__")
	switch {
	case initializer != nil:
		a.invoke(a.readied(initializer, instance), c)
	case c.named != nil:
		a.copyFields(instance, c.named)
	}
	return instance
}
