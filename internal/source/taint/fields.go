package taint

import (
	"cmp"
	"strconv"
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

// index returns target[key].
func (a *analysis) index(target, key value) value {
	target = cmp.Or(keeping(target, isSomething), target)
	return mapped(target, func(target value) value {
		if own := a.operator(target, "__getitem__"); own != nil {
			return a.call(own, target, key)
		}
		return mapped(key, func(key value) value { return a.chosenBy(key, withoutAbsent(a.entry(target, key))) })
	})
}

// chosenBy marks what a secret picks from a table, as a cipher or an alphabet does.
func (a *analysis) chosenBy(key, v value) value {
	secrets := taintOf(key).secrets()
	k, isText := key.(*text)
	if secrets == 0 || isText && len(k.is) > 2 { // a whole secret is a key to find things by
		return v
	}
	picked := &taint{sources: secrets, altered: secrets}
	return mapped(v, func(option value) value {
		switch o := option.(type) {
		case *text:
			return o.marked(picked)
		case number:
			return number{is: o.is, taint: o.taint.and(picked)}
		case *unknown:
			return &unknown{taint: o.taint.and(picked), via: o.via}
		}
		return option
	})
}

// entry is like index, for one target and one key, and gives absent.
func (a *analysis) entry(target, key value) value {
	name, isKnown := a.nameOf(key)
	_, isPosition := key.(number)
	o, isObject := target.(*object)
	if isObject && o.items != nil && isKnown && !isPosition {
		if position, err := strconv.Atoi(name); err == nil {
			key, isPosition = numberOf(position), true
		}
	}
	_, isText := target.(*text)
	switch {
	case (isText || isObject && o.items != nil) && (isPosition || !isKnown):
		return a.itemAt(target, key)
	case isObject && o == a.environment && (!isKnown || a.isPython):
		return a.readVariableBy(key)
	case isObject && o.role == dictRole && isKnown:
		own := cmp.Or(o.own(name), value(absent))
		if o.others == nil || o.others.value == nil || keeping(own, isPresent) == own {
			return own
		}
		return join(own, a.named(o.others.value, name))
	case isObject && !isKnown:
		return a.anyField(o)
	case isKnown && !isPosition:
		return a.field(target, name)
	case isObject:
		return a.field(o, name)
	}
	if u, isUnknown := target.(*unknown); isUnknown {
		a.doubts++
		return u
	}
	return absent
}

func (a *analysis) anyField(o *object) value {
	a.doubts++
	a.steps += len(o.cells)
	all := gathering{options: []value{absent}}
	all.add(o.unknownPart())
	for _, c := range o.cells {
		if c.isListed() {
			all.add(a.ownValue(o, c))
		}
	}
	if o.others != nil {
		all.add(o.others.value)
	}
	return all.value()
}

// anyMethod returns those that could be picked by a name that is not known. Those of the models are left out, as no program means them.
func (a *analysis) anyMethod(target, name value) value {
	var all gathering
	o, isObject := target.(*object)
	if _, isKnown := a.nameOf(name); isKnown || !isObject {
		return nil
	}
	for _, parent := range o.parents {
		for _, c := range parent.cells {
			method, _ := c.value.(*object)
			if c.isListed() && method != nil && method.code != nil && method.code.node != nil && method.code.node.At != 0 && !strings.HasPrefix(c.name, "__") {
				all.add(a.readied(method, o))
			}
		}
	}
	return all.value()
}

func (a *analysis) ownValue(o *object, c *cell) value {
	if a.isPython {
		return c.value
	}
	return a.readied(c.value, o)
}

// nameOf returns the name of a key's cell, and false if the key is not known.
func (a *analysis) nameOf(key value) (string, bool) {
	switch k := key.(type) {
	case *text:
		return k.is, !k.hasHoles()
	case number:
		return formatNumber(k.is), true
	case nothing:
		return "undefined", true
	case *boolean:
		return strconv.FormatBool(k.canBeTrue), k.isCertain()
	case *object:
		if k.items != nil { // a tuple is equal to another with the same items
			return "", false
		}
		return "object " + strconv.Itoa(a.identity(k)), true
	}
	return "", false
}

func (a *analysis) identity(o *object) int {
	if a.identities[o] == 0 {
		a.identities[o] = len(a.identities) + 1
	}
	return a.identities[o]
}

func (a *analysis) itemAt(target, key value) value {
	position, isKnown := integerOf(key)
	if t, isText := target.(*text); isText {
		if position < 0 && a.isPython {
			position += len(t.is)
		}
		switch {
		case isKnown && position >= 0 && position < len(t.is) && !t.slice(0, position+1).hasHoles():
			return t.character(position)
		case isKnown && !t.hasHoles():
			return absent
		case t.isBytes:
			return t.mixture().number()
		}
		return t.mixture().changed().hole()
	}
	l := target.(*object).list()
	switch {
	case !isKnown:
		a.steps += len(l.items)
		return cmp.Or(l.anyItem(), value(absent))
	case position >= 0:
		return cmp.Or(l.at(position), value(absent))
	case !a.isPython:
		return absent
	case -position > len(l.items):
		return cmp.Or(l.rest, value(absent))
	}
	return join(l.items[len(l.items)+position], l.rest)
}

// character returns a byte of a text: as a number if it is Python's bytes.
func (t *text) character(i int) value {
	if t.isBytes {
		return number{is: float64(t.is[i]), taint: t.markAt(i).changed()}
	}
	return t.slice(i, i+1)
}

func (a *analysis) length(v value) value {
	return mapped(v, func(v value) value {
		switch v := v.(type) {
		case *text:
			if !v.hasHoles() {
				return number{is: float64(len(v.is)), isMeasured: v.all.secrets() != 0}
			}
		case *object:
			l := a.keys(v)
			if v.items != nil {
				l = v.list()
			}
			if l.rest == nil {
				return numberOf(len(l.items))
			}
			if _, isData := l.rest.(*unknown); !isData {
				return &unknown{taint: counted, isNumber: true}
			}
		}
		return &unknown{isNumber: true}
	})
}
