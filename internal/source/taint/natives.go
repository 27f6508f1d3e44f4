package taint

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"
)

// A native is a function of ours that the models call. rules/models/README.md lists them. It may return nil for undefined.
type native func(a *analysis, c *call) value

// overOptions calls a native for each combination of the options of its first few arguments, and joins the results.
func overOptions(count int, n native) native {
	var from func(a *analysis, c *call, i int) value
	from = func(a *analysis, c *call, i int) value {
		if i == min(count, len(c.items)) {
			a.steps++
			return orUndefined(n(a, c))
		}
		return mapped(cmp.Or(keeping(c.items[i], isSomething), c.items[i]), func(option value) value {
			own := *c
			own.items = slices.Clone(c.items)
			own.items[i] = option
			return from(a, &own, i+1)
		})
	}
	return func(a *analysis, c *call) value { return from(a, c, 0) }
}

// overTexts is like overOptions, and makes text of those arguments first.
func overTexts(count int, n func(a *analysis, texts []*text, c *call) value) native {
	each := overOptions(count, func(a *analysis, c *call) value {
		texts := make([]*text, count)
		for i := range texts {
			texts[i] = c.items[i].(*text)
			a.steps += len(texts[i].is) / 64
		}
		return n(a, texts, c)
	})
	return func(a *analysis, c *call) value {
		own := *c
		own.items = append(slices.Clone(c.items), make([]value, max(0, count-len(c.items)))...)
		for i := range count {
			own.items[i] = a.toText(cmp.Or(keeping(c.at(i), isSomething), value(textOf(""))))
		}
		return each(a, &own)
	}
}

// constant returns an argument that a model spells out.
func (c *call) constant(i int) string {
	t, _ := c.argument(i).(*text)
	return cmp.Or(t, anyText).is
}

func valueNatives() map[string]native {
	return map[string]native{
		"_unknown": func(a *analysis, c *call) value {
			a.doubts++
			return mixtureOf(append(slices.Clip(c.items), c.rest)...).unknown()
		},
		"_mixed": func(a *analysis, c *call) value {
			return mixtureOf(append(slices.Clip(c.items), c.rest)...).changed().hole()
		},
		"_anyNumber": func(a *analysis, c *call) value { return mixtureOf(append(slices.Clip(c.items), c.rest)...).number() },
		"_outside":   func(*analysis, *call) value { return &unknown{from: outside} },
		"_computing": func(*analysis, *call) value { return &unknown{from: computing} },
		"_perhaps":   func(*analysis, *call) value { return perhaps },
		"_either":    func(_ *analysis, c *call) value { return c.anyItem() },
		"_isCertain": func(a *analysis, c *call) value { return booleanOf(!a.truth(c.argument(0)).canBeFalse) },
		"_eachOption": func(a *analysis, c *call) value {
			return a.forEachOption(c.argument(0), func(option value) value { return a.call(c.argument(1), option) })
		},
		"_truth": func(a *analysis, c *call) value { return a.truth(c.argument(0)) },
		"_isKnown": overOptions(1, func(_ *analysis, c *call) value {
			_, isUnknown := c.argument(0).(*unknown)
			t, isText := c.argument(0).(*text)
			return booleanOf(!isUnknown && !(isText && t.hasHoles()))
		}),
		"_typeOf": func(a *analysis, c *call) value { return mapped(c.argument(0), typeOf) },
		"_isInstance": func(a *analysis, c *call) value {
			return mapped(c.argument(0), func(v value) value {
				return mapped(c.argument(1), func(class value) value { return a.isInstance(v, class) })
			})
		},
		"_number": overOptions(1, func(a *analysis, c *call) value {
			t, isText := c.argument(0).(*text)
			if radix, _ := integerOf(c.argument(1)); isText && radix > 1 && radix <= 36 && radix != 10 {
				parsed, err := strconv.ParseInt(t.is, radix, 64)
				if err != nil {
					return t.mixture().number()
				}
				return number{is: float64(parsed), taint: t.all.changed()}
			}
			if u, isUnknown := c.argument(0).(*unknown); isUnknown {
				return mixture{u.taint, u.via}.number()
			}
			return a.toNumber(c.argument(0))
		}),
		"_floor": overOptions(1, func(a *analysis, c *call) value {
			v := a.toNumber(c.argument(0))
			if n, isKnown := v.(number); isKnown {
				n.is = math.Floor(n.is)
				return n
			}
			return v
		}),
		"_date": overTexts(1, func(_ *analysis, texts []*text, _ *call) value {
			for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly, "2006-1-2"} {
				if date, err := time.Parse(layout, texts[0].is); err == nil {
					return number{is: float64(date.UnixMilli())}
				}
			}
			return texts[0].mixture().number()
		}),
		"_dump":  func(a *analysis, c *call) value { return a.dump(c.argument(0), c.argument(1)) },
		"_parse": overTexts(1, func(a *analysis, texts []*text, _ *call) value { return a.parseJSON(texts[0]) }),
		"_apply": func(a *analysis, c *call) value {
			return a.invoke(c.argument(0), &call{this: c.argument(1), list: *a.iterate(c.argument(2))})
		},
		"_construct": func(a *analysis, c *call) value {
			return a.invoke(c.argument(0), &call{this: undefined, list: *a.iterate(c.argument(1)), isNew: true})
		},
		"_forGood": func(a *analysis, c *call) value {
			a.forGood(func() { a.call(c.argument(0)) })
			return nil
		},
		"_mayThrow": func(a *analysis, c *call) value {
			a.mayThrow(c.argument(0))
			return nil
		},
		"_await": func(a *analysis, c *call) value { return a.await(c.argument(0)) },
		"_promise": func(a *analysis, c *call) value {
			a.eachTarget(c.argument(0), func(o *object, _ bool) { o.role = promiseRole })
			return nil
		},
		"_settle": func(a *analysis, c *call) value {
			a.eachTarget(c.argument(0), func(o *object, _ bool) { settle(o, c.constant(1), c.argument(2)) })
			return nil
		},
	}
}

func typeOf(v value) value {
	switch v := v.(type) {
	case nothing:
		if v == null {
			return textOf("object")
		}
		return textOf("undefined")
	case *boolean:
		return textOf("boolean")
	case number:
		return textOf("number")
	case *text:
		return textOf("string")
	case *object:
		if v.code != nil || v.role == classRole {
			return textOf("function")
		}
		return textOf("object")
	case *unknown:
		if v.isNumber {
			return textOf("number")
		}
	}
	return anyText
}

// isInstance takes a class of Python, or a prototype of JavaScript.
func (a *analysis) isInstance(v, class value) *boolean {
	ancestor, isKnown := class.(*object)
	o, isObject := v.(*object)
	_, isUnknown := v.(*unknown)
	switch {
	case isUnknown:
		return perhaps
	case isNothing(v), !isObject && (!a.isPython || !isKnown):
		return no
	case !isKnown && len(o.parents) == 0:
		return no
	case !isKnown:
		return perhaps
	}
	does, might := false, false
	if isObject {
		does, might = o.inherits(ancestor)
	}
	if kind := a.prototypeOf(v); kind != nil && !does {
		does, _ = kind.inherits(ancestor)
		does = does || kind == ancestor || ancestor == a.kinds["object"]
	}
	if might && !does {
		return perhaps
	}
	return booleanOf(does)
}
