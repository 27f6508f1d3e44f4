package taint

import (
	"cmp"
	"strings"
)

// get returns a field in JavaScript, or an attribute in Python.
func (a *analysis) get(target value, name string) value {
	if several, isEither := target.(*either); isEither {
		a.steps += len(several.options)
		target = cmp.Or(keeping(target, isSomething), target)
	}
	return mapped(target, func(option value) value { return withoutAbsent(a.field(option, name)) })
}

func withoutAbsent(v value) value {
	if v == nil || v == absent {
		return undefined
	}
	return v
}

// field returns absent, or has it as an option, if there may be no such field.
func (a *analysis) field(target value, name string) value {
	switch t := target.(type) {
	case nothing:
		return absent
	case *unknown:
		return a.partOf(t, name)
	case *object:
		return a.fieldOfObject(t, name)
	}
	if name == "length" && !a.isPython {
		return a.length(target)
	}
	return a.readied(a.inherited(a.prototypeOf(target), name), target)
}

func (a *analysis) fieldOfObject(o *object, name string) value {
	switch {
	case a.isPython:
	case o == a.environment:
		return a.readVariable(name)
	case name == "length" && o.items != nil:
		return a.length(o)
	case name == "prototype" && o.code != nil && o.cell(name) == nil:
		prototype := &object{born: o.born}
		prototype.define("#constructor", o)
		o.define(name, prototype)
	}
	own := o.own(a.cellName(o, name))
	if o.role == classRole || !a.isPython {
		own = a.readied(own, o)
	}
	if own != nil && keeping(own, isPresent) == own {
		return own
	}
	receiver := value(o)
	if o.role == superRole {
		receiver = o.own("#self")
	}
	return join(keeping(own, isPresent), a.readied(a.notOwn(o, name), receiver))
}

func isPresent(v value) bool { return v != absent }

// cellName keeps the attributes of a dict apart from its keys, and what JavaScript does not list from what it does.
func (a *analysis) cellName(o *object, name string) string {
	if o.role == dictRole || name == "constructor" {
		return hiddenMark + name
	}
	return name
}

// notOwn returns a field that an object lacks itself.
func (a *analysis) notOwn(o *object, name string) value {
	if hidden := o.own(hiddenMark + name); hidden != nil && !a.isPython {
		return hidden
	}
	if trap := o.own("#trap"); trap != nil && !strings.HasPrefix(name, hiddenMark) && name != "then" {
		return a.call(trap, textOf(name))
	}
	for _, parent := range o.parents {
		if v := a.inherited(parent, name); v != nil {
			return v
		}
	}
	if v := cmp.Or(a.describing(o, name), a.inherited(a.prototypeOf(o), name)); v != nil {
		return v
	}
	if o.others != nil && o.others.value != nil && o.role != dictRole && !strings.HasPrefix(name, hiddenMark) {
		return join(absent, a.named(o.others.value, name))
	}
	if beyond := o.unknownPart(); beyond != nil && !strings.HasPrefix(name, hiddenMark) {
		a.doubts++
		return beyond
	}
	if a.isPython && len(o.parents) > 0 && !strings.HasPrefix(name, "__") {
		if fallback := a.inherited(o.parents[0], "__getattr__"); fallback != nil {
			return a.call(fallback, o, textOf(name))
		}
	}
	return absent
}

func (o *object) unknownPart() value {
	for i := 0; o.beyond == nil && i < len(o.parents); i++ {
		if beyond := o.parents[i].unknownPart(); beyond != nil {
			return beyond
		}
	}
	return o.beyond
}

// inherited looks in a class or a prototype and in its parents, and returns nil if none has the field.
func (a *analysis) inherited(o *object, name string) value {
	if o == nil {
		return nil
	}
	found := o.own(name)
	if found == nil && !a.isPython {
		found = o.own(hiddenMark + name)
	}
	for i := 0; found == nil && i < len(o.parents); i++ {
		found = a.inherited(o.parents[i], name)
	}
	return keeping(found, isPresent)
}

// describing returns what a function or an instance says of itself.
func (a *analysis) describing(o *object, name string) value {
	isFunction := o.code != nil && o.code.node != nil
	switch {
	case isFunction && (name == "__name__" || name == "name" && !a.isPython):
		return textOf(o.code.node.Name)
	case isFunction && name == "__doc__" && len(o.code.node.Kids) > 2:
		return textOf(o.code.node.Kids[2].Name)
	case name == "__class__" && len(o.parents) > 0:
		return o.parents[0]
	case name == "__dict__" && a.isPython:
		fields := a.newRecord()
		a.copyFields(fields, o)
		return fields
	}
	return nil
}

// prototypeOf returns what the models have for a kind of value, or nil.
func (a *analysis) prototypeOf(v value) *object {
	switch v := v.(type) {
	case *text:
		if v.isBytes {
			return a.kinds["bytes"]
		}
		return a.kinds["text"]
	case number:
		return a.kinds["number"]
	case *boolean:
		return a.kinds["boolean"]
	case *object:
		switch {
		case v.items != nil:
			return a.kinds["list"]
		case v.code != nil:
			return a.kinds["function"]
		case v.role == dictRole:
			return a.kinds["dict"]
		case v.role == promiseRole:
			return a.kinds["promise"]
		}
		return a.kinds["object"]
	}
	return nil
}

// readied calls a getter, and binds a method of Python.
func (a *analysis) readied(found, receiver value) value {
	if found == nil {
		return nil
	}
	return mapped(found, func(option value) value {
		o, isObject := option.(*object)
		owner, _ := receiver.(*object)
		isClass := owner != nil && owner.role == classRole
		switch {
		case !isObject:
		case o.role == accessorRole && !isClass:
			return a.read(o, receiver)
		case !a.isPython || o.code == nil || o.code.node == nil || o.code.self != nil || o.code.binding == toNothing:
		case o.code.binding == toClass && !isClass && owner != nil && len(owner.parents) > 0:
			return a.bound(o, owner.parents[0])
		case o.code.binding == toClass || !isClass:
			return a.bound(o, receiver)
		}
		return option
	})
}

func (a *analysis) read(accessor *object, receiver value) value {
	getter := accessor.own("get")
	if getter == nil || isNothing(getter) {
		return undefined
	}
	return a.callMethod(getter, receiver)
}

func (a *analysis) bound(function *object, self value) *object {
	method := a.newObject()
	method.code = &code{node: function.code.node, scope: function.code.scope, self: self}
	return method
}

// partOf returns a field of something unknown.
func (a *analysis) partOf(u *unknown, name string) value {
	a.doubts++
	if name == "length" || name == "size" || name == "byteLength" {
		return a.length(u)
	}
	return a.named(u, name)
}

// named returns an unknown that knows by which fields it was reached.
func (a *analysis) named(v value, name string) value {
	const deepest = 5
	u, isUnknown := v.(*unknown)
	if !isUnknown {
		return v
	}
	from := u.taint.decider()
	switch {
	case from == nil:
		return u
	case from.subject == message && name == "arguments":
		return a.argument()
	case from.subject == message && name != "params":
		return &unknown{taint: u.taint.withoutSources()}
	case from.subject != Argument && from.subject != Reply || strings.Count(from.name, ".") >= deepest:
		return u
	}
	part := &origin{subject: from.subject, name: strings.TrimPrefix(from.name+"."+name, "."), host: from.host}
	return u.with(mixture{&taint{u.taint.sources, u.taint.altered, part}, u.via})
}
