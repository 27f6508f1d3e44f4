package taint

import (
	"cmp"
	"slices"
	"strings"
)

var bindings = map[string]binding{"class": toClass, "static": toNothing}

func objectNatives() map[string]native {
	return map[string]native{
		"_kind": func(a *analysis, c *call) value {
			a.kinds[c.constant(0)] = c.argument(1).(*object)
			return nil
		},
		"_lookAlike": func(a *analysis, c *call) value {
			for _, method := range c.argument(1).(*object).cells {
				a.lookAlikes[method.name] = append(a.lookAlikes[method.name], lookAlike{strings.Fields(c.constant(0)), method.value})
			}
			return nil
		},
		"_inherit": func(a *analysis, c *call) value {
			a.eachTarget(c.argument(0), func(o *object, _ bool) { o.extend(c.argument(1)) })
			return c.argument(0)
		},
		"_parent": overOptions(1, func(a *analysis, c *call) value {
			o, isObject := c.argument(0).(*object)
			if isObject && len(o.parents) > 0 {
				return o.parents[0]
			}
			if kind := a.prototypeOf(c.argument(0)); kind != nil && kind != o {
				return kind
			}
			if isObject {
				return null
			}
			return anything
		}),
		"_super": func(a *analysis, c *call) value {
			class, isKnown := c.argument(0).(*object)
			if !isKnown {
				return anything
			}
			above := a.newObject(class.parents...)
			above.role, above.beyond = superRole, class.beyond
			above.define("#self", c.argument(1))
			return above
		},
		"_accessor": func(a *analysis, c *call) value {
			accessor := a.newObject()
			accessor.role = accessorRole
			accessor.define("get", c.argument(0))
			accessor.define("set", c.argument(1))
			return accessor
		},
		"_binding": overOptions(1, func(a *analysis, c *call) value {
			if isFunction(c.argument(0)) {
				c.argument(0).(*object).code.binding = bindings[c.constant(1)]
			}
			return c.argument(0)
		}),
		"_get": func(a *analysis, c *call) value {
			return mapped(c.argument(1), func(name value) value {
				if t, isText := name.(*text); isText && !t.hasHoles() {
					return a.orElse(mapped(c.argument(0), func(target value) value { return a.field(target, t.is) }), c.argument(2))
				}
				return a.orElse(mapped(c.argument(0), func(target value) value { return join(a.entry(target, anyText), a.anyMethod(target, anyText)) }), c.argument(2))
			})
		},
		"_set": overOptions(2, func(a *analysis, c *call) value {
			if name, isKnown := a.nameOf(c.argument(1)); isKnown {
				a.setField(c.argument(0), name, c.argument(2))
			} else {
				a.eachTarget(c.argument(0), func(o *object, _ bool) { a.put(o, c.argument(1), c.argument(2)) })
			}
			return nil
		}),
		"_lookUp": overOptions(2, func(a *analysis, c *call) value {
			return a.orElse(a.chosenBy(c.argument(1), a.entry(c.argument(0), c.argument(1))), c.argument(2))
		}),
		"_has": overOptions(2, func(a *analysis, c *call) value { return a.has(c.argument(0), c.argument(1)) }),
		"_put": func(a *analysis, c *call) value {
			a.eachTarget(c.argument(0), func(o *object, _ bool) { a.putMember(o, c.argument(1), c.argument(2)) })
			return nil
		},
		"_store": func(a *analysis, c *call) value {
			a.eachTarget(c.argument(0), func(o *object, isOnly bool) {
				keys := optionsOf(c.argument(1))
				for _, key := range keys {
					a.putOne(o, key, cmp.Or(c.at(2), value(absent)), isOnly && len(keys) == 1)
				}
			})
			return nil
		},
		"_copy": func(a *analysis, c *call) value {
			a.eachTarget(c.argument(0), func(o *object, _ bool) { a.copyFields(o, c.argument(1)) })
			return c.argument(0)
		},
		"_keys":    func(a *analysis, c *call) value { return a.newList(a.keys(c.argument(0))) },
		"_entries": func(a *analysis, c *call) value { return a.newList(a.entries(c.argument(0))) },
		"_length":  func(a *analysis, c *call) value { return a.length(c.argument(0)) },
		"_isList": overOptions(1, func(_ *analysis, c *call) value {
			o, isObject := c.argument(0).(*object)
			if _, isUnknown := c.argument(0).(*unknown); isUnknown {
				return perhaps
			}
			return booleanOf(isObject && o.items != nil)
		}),
		"_anyItem": func(a *analysis, c *call) value { return a.iterate(c.argument(0)).anyItem() },
		"_several": func(a *analysis, c *call) value { return a.newList(&list{rest: c.anyItem()}) },
		"_fill": func(a *analysis, c *call) value {
			items := a.iterate(c.argument(1))
			a.eachTarget(c.argument(0), func(o *object, isOnly bool) {
				o.items = cmp.Or(o.items, &cell{value: items, born: o.born})
				a.store(o.items, items, isOnly)
			})
			return c.argument(0)
		},
		"_push": func(a *analysis, c *call) value {
			a.eachTarget(c.argument(0), func(o *object, isOnly bool) {
				if o.items != nil {
					longer := o.list().clone()
					longer.addAll(c.from(1))
					a.steps += len(longer.items) / 16
					a.store(o.items, longer, isOnly)
				}
			})
			return nil
		},
		"_reversed": func(a *analysis, c *call) value {
			l := a.iterate(c.argument(0)).clone()
			if l.rest != nil {
				return a.newList(&list{rest: l.anyItem()})
			}
			slices.Reverse(l.items)
			return a.newList(l)
		},
	}
}

// orElse puts a fallback in the place of absent. Something unknown may be absent too.
func (a *analysis) orElse(found, fallback value) value {
	present := keeping(found, isPresent)
	if present == found && (!isUnknown(found) || isNothing(fallback)) {
		return found
	}
	return join(present, fallback)
}

func (a *analysis) has(target, key value) *boolean {
	if isUnknown(target) {
		return a.truth(withoutAbsent(a.entry(target, key)))
	}
	name, isKnown := a.nameOf(key)
	if !isKnown {
		// It is most likely meant to be the first key.
		if keys := a.keys(target); keys.at(0) != nil {
			return testOf(taintOf(key).decider(), Is, keys.at(0))
		}
		return no
	}
	found := a.entry(target, key)
	present := keeping(found, isPresent)
	switch {
	case present == nil:
		return no
	case present == found && !isUnknown(found):
		return yes
	case target == a.environment && taintOf(key).secrets() == 0:
		return testOf(&origin{subject: Variable, name: name}, IsSet, nil)
	}
	return perhaps
}

// putMember defines a field. A getter and a setter of one name make one accessor.
func (a *analysis) putMember(o *object, key, v value) {
	name, isKnown := a.nameOf(key)
	if !isKnown {
		a.put(o, key, v)
		return
	}
	old, _ := o.own(name).(*object)
	added, _ := v.(*object)
	if old != nil && added != nil && old.role == accessorRole && added.role == accessorRole {
		for _, part := range []string{"get", "set"} {
			added.define(part, cmp.Or(keeping(added.own(part), isSomething), old.own(part)))
		}
	}
	a.set(o.provide(a.cellName(o, name), absent), v)
}
