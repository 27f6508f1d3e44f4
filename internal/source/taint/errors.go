package taint

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

func holdsSecret(v value) bool { return mixtureOf(v).taint.secrets() != 0 }

// mayThrow notes that the path in hand could end at the nearest handler.
func (a *analysis) mayThrow(thrown value) {
	const mostStates = 4 // code that checks its input throws in very many places, all in much the same state
	r := a.catcher
	switch {
	case r == nil || !a.isLive:
	case len(r.exits) < mostStates:
		a.mayLeave(r, thrown)
	case len(r.result.options) < 4*mostStates || holdsSecret(thrown):
		r.result.add(thrown)
	default:
		r.result.add(mixtureOf(thrown).unknown())
	}
}

// throw goes on past a failure that is certain and that nothing handles. A server that is in use has none, so we are wrong about it.
func (a *analysis) throw(thrown value) {
	a.mayThrow(thrown)
	a.isLive = a.isLive && a.forks == 0 && a.tries == 0
}

// catching runs code that must leave by itself, and goes on in the state in which it could throw. It returns what is thrown.
func (a *analysis) catching(run func()) value {
	r, outer := a.open(), a.catcher
	a.catcher = r
	run()
	a.catcher = outer
	return a.close(r)
}

func (a *analysis) try(n *tree.Node) {
	after, doubts := a.open(), a.doubts
	thrown := a.catching(func() {
		a.tries++
		a.evaluate(n.Kids[0])
		a.tries--
		// Whatever is not known could fail too, at any point.
		if a.doubts != doubts {
			r := a.catcher
			a.mayThrow(anything)
			r.exits = append(r.exits, exit{when: r.when})
			r.result.add(anything)
		}
		a.leave(after, nil)
	})
	if a.isLive {
		groups := apart(thrown)
		a.forks++
		a.alternatives(len(groups), func(i int) value {
			outer := a.frame.scope
			if !a.isPython {
				a.frame.scope = a.newScope(outer)
			}
			a.assign(n.Kids[1], groups[i], true)
			a.evaluate(n.Kids[2])
			a.frame.scope = outer
			return nil
		})
		a.forks--
	}
	a.leave(after, nil)
	a.close(after)
}

// apart divides a value into a few options that hold a secret, and the rest. A handler tells errors by their kind, and must see such a one alone.
func apart(v value) (groups []value) {
	const most = 3
	var secret, rest value
	for _, option := range optionsOf(v) {
		switch {
		case !holdsSecret(option):
			rest = join(rest, option)
		case len(groups) < most:
			groups = append(groups, option)
		default:
			secret = join(secret, option)
		}
	}
	return slices.DeleteFunc(append(groups, secret, rest), func(group value) bool { return group == nil })
}

// guarded runs code, and goes on even if that could not end well, since we may be wrong about that. What is thrown is printed.
func (a *analysis) guarded(run func()) {
	if !a.isLive {
		return
	}
	after, when := a.open(), a.when
	thrown := a.catching(func() {
		run()
		a.leave(after, nil)
	})
	if a.isLive && holdsSecret(thrown) {
		a.call(a.builtin("_uncaught"), thrown)
	}
	if len(after.exits) == 0 {
		a.isLive = !a.isSpent()
		a.leave(after, nil)
	}
	a.close(after)
	a.when = when
}

// A promise has all that it could be settled with, on any path.
const fulfilled, rejected = "#value", "#error"

func settle(promise *object, field string, v value) {
	c := promise.provide(field, nil)
	c.value = join(c.value, v)
}

// promised runs an async function to its end at once.
func (a *analysis) promised(run func() value) value {
	promise := a.newObject()
	promise.role = promiseRole
	after := a.open()
	thrown := a.catching(func() {
		v := a.await(run())
		if a.isLive {
			settle(promise, fulfilled, v)
		}
		a.leave(after, nil)
	})
	if a.isLive {
		settle(promise, rejected, thrown)
	}
	a.leave(after, nil)
	a.close(after)
	return promise
}

func (a *analysis) await(v value) value {
	return mapped(v, func(option value) value {
		promise, isObject := option.(*object)
		if !isObject || promise.role != promiseRole {
			return option
		}
		if thrown := promise.own(rejected); thrown != nil {
			a.mayThrow(thrown)
		}
		if settled := promise.own(fulfilled); settled != nil {
			return settled
		}
		a.doubts++
		return anything
	})
}
