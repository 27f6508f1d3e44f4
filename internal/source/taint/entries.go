package taint

import (
	"cmp"
	"strconv"
	"strings"
)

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
	if taintOf(key).secrets() != 0 && (isUnknown(target) || target == a.environment) { // such a name would be reported
		key, isKnown = anyText, false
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
	a.steps += len(o.cells) + len(all.options)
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
