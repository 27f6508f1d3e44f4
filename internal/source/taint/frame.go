package taint

import (
	"cmp"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// A frame is a call that has not returned.
type frame struct {
	outer *frame
	// user is the nearest frame, from this one outwards, that is not a model's.
	user           *frame
	name           string
	isOwn, isModel bool
	// calls counts the frames, from this one outwards, that are not a model's.
	calls int

	// at is the place of the node in hand, and statement is Throw inside one.
	at        int
	statement tree.Op
	// told is the taint that the branch in hand gives to constants.
	told *taint

	scope   *object
	returns *region
	labels  []*region
	yielded *object
}

func (a *analysis) enter(name string, at int, scope *object) *frame {
	f := &frame{outer: a.frame, name: name, at: at, isModel: at == 0, scope: scope}
	f.user = f
	if f.isModel {
		f.user = a.frame.user
	} else {
		f.isOwn, f.calls = a.place(at).Own, a.frame.user.calls+1
	}
	a.frame = f
	return f
}

func (a *analysis) place(at int) tree.Place {
	place, isKnown := a.places[at]
	if !isKnown {
		place = a.program.Place(at)
		a.places[at] = place
	}
	return place
}

// run follows the body of a function.
func (a *analysis) run(function *object, c *call) value {
	code := function.code
	n := code.node
	r := a.open()
	f := a.enter(n.Name, n.At, a.newScope(code.scope))
	f.returns = r
	if a.isPython {
		a.bindNamed(code, c)
	} else {
		if n.Traits&tree.Arrow == 0 {
			f.scope.define("this", c.this)
		}
		if n.Traits&tree.UsesArguments != 0 {
			f.scope.define("arguments", a.newList(c.clone()))
		}
		a.assignItems(n.Kids[0].Kids, &c.list, true)
	}
	if n.Traits&tree.Generator != 0 { // all that it yields is worked out at once
		f.yielded = a.listOf()
		if methods := a.kinds["generator"]; methods != nil {
			f.yielded.extend(methods)
		}
	}
	a.evaluate(n.Kids[1])
	a.finish(r, undefined)
	a.frame = f.outer
	result := a.close(r)
	f.scope, f.returns, f.labels = nil, nil, nil // a step may keep the frame
	if f.yielded != nil {
		f.yielded.define("#returned", result)
		return f.yielded
	}
	return result
}

// bindNamed gives Python's parameters their values.
func (a *analysis) bindNamed(code *code, c *call) {
	f, given := a.frame, &c.list
	if code.self != nil {
		given = &list{slices.Insert(slices.Clone(c.items), 0, code.self), c.rest}
	}
	var taken []value
	for i, parameter := range code.node.Kids[0].Kids {
		switch parameter.Op {
		case tree.Spread:
			a.assign(parameter.Kids[0], a.newList(given.from(i)), true)
			given = &list{}
			continue
		case tree.SpreadNamed:
			a.assign(parameter.Kids[0], a.without(cmp.Or(c.named, a.newRecord()), taken), true)
			continue
		}
		target := parameter
		if parameter.Op == tree.Default {
			target = parameter.Kids[0]
		}
		v := given.at(i)
		if i >= len(given.items) && c.named != nil {
			taken = append(taken, textOf(target.Name))
			v = join(v, a.entry(c.named, textOf(target.Name)))
		}
		if parameter.Op == tree.Default {
			own := f.scope
			f.scope = code.scope
			present := keeping(v, isPresent)
			if present == nil || present != v || i >= len(given.items) && given.rest != nil {
				v = join(present, a.evaluate(parameter.Kids[1]))
			}
			f.scope = own
		}
		a.assign(target, orUndefined(keeping(v, isPresent)), true)
	}
}
