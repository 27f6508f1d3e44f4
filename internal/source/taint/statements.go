package taint

import (
	"math"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

func (a *analysis) statement(n *tree.Node) (last value) {
	f, kids := a.frame, n.Kids
	last = undefined
	switch n.Op {
	case tree.Block, tree.Sequence:
		outer := f.scope
		if n.Op == tree.Block {
			f.scope = a.newScope(outer)
		}
		for i := 0; i < len(kids) && a.isLive; i++ {
			last = a.evaluate(kids[i])
		}
		f.scope = outer
	case tree.Return:
		a.finish(f.returns, a.evaluate(kids[0]))
	case tree.Throw:
		told := f.told
		f.statement, f.told = tree.Throw, nil // that a secret is refused tells next to nothing of it
		thrown := a.evaluate(kids[0])
		f.statement, f.told = "", told
		a.throw(thrown)
	case tree.Label:
		r := a.open()
		f.labels = append(f.labels, r)
		a.evaluate(kids[0])
		f.labels = f.labels[:len(f.labels)-1]
		a.finish(r, nil)
		a.close(r)
	case tree.Jump:
		a.finish(f.labels[int(n.Number)], nil)
	case tree.Switch:
		a.cases(n)
	case tree.Loop:
		a.loop(kids[0], kids[1], kids[2])
	case tree.ForEach:
		a.forEach(a.iterate(a.evaluate(kids[1])), func(item value) {
			a.assign(kids[0], item, true)
			a.evaluate(kids[2])
		})
	case tree.Try:
		a.try(n)
	case tree.Finally:
		// After a return or a throw, the last part is followed for what it sends, and what it changes is lost.
		a.evaluate(kids[0])
		wasLive := a.isLive
		a.isLive = true
		if wasLive {
			a.evaluate(kids[1])
		} else {
			a.aside(func() { a.evaluate(kids[1]) })
			a.isLive = false
		}
	}
	return last
}

// aside takes a path that joins no other.
func (a *analysis) aside(take func()) {
	r := a.open()
	take()
	a.close(r)
}

func (a *analysis) cases(n *tree.Node) {
	subject, cases, fallback := a.evaluate(n.Kids[0]), n.Kids[1:], int(n.Number)
	var starts []int
	var tests []*boolean
	isMatched := false
	for i := 0; i < len(cases) && !isMatched; i++ {
		if i == fallback {
			continue
		}
		test := a.tested(a.operate("===", subject, a.evaluate(cases[i].Kids[0])))
		if test.canBeTrue {
			starts, tests, isMatched = append(starts, i), append(tests, test), !test.canBeFalse
		}
	}
	if !isMatched {
		if fallback < 0 {
			fallback = len(cases)
		}
		starts, tests = append(starts, fallback), append(tests, yes)
	}
	a.alternatives(len(starts), func(i int) value {
		a.assume(tests[i], true)
		for _, c := range cases[starts[i]:] {
			a.evaluate(c.Kids[1])
		}
		return nil
	})
}

// A loop is followed turn by turn while its course is known, within these bounds. After that,
// any number of turns is stood for by a few that may or may not be made.
const (
	mostTurns         = 600
	mostLoopSteps     = 100_000
	mostDoubtfulTurns = 4
	// A table of tools may be long, and each entry counts.
	mostListSteps = 20 * mostLoopSteps
)

func (a *analysis) loop(test, body, update *tree.Node) {
	r, start, doubtful := a.open(), a.steps, 0
	turn := func() {
		a.evaluate(body)
		a.evaluate(update)
	}
	for turns := 0; a.isLive; turns++ {
		goesOn := a.tested(a.evaluate(test))
		if !goesOn.canBeTrue {
			break
		}
		if goesOn.canBeFalse || turns >= mostTurns || doubtful > mostDoubtfulTurns || a.steps-start > mostLoopSteps {
			a.anyTurns(func() {
				a.assume(a.truth(a.evaluate(test)), true)
				turn()
			})
			break
		}
		oldest, doubts := a.oldestLeft, a.doubts
		a.oldestLeft = math.MaxInt
		turn()
		switch {
		case test.Op == tree.Boolean && a.doubts != doubts:
			doubtful += mostDoubtfulTurns + 1
		case a.oldestLeft < r.number:
			doubtful++
		}
		a.oldestLeft = min(oldest, a.oldestLeft)
	}
	a.finish(r, nil)
	a.close(r)
}

// anyTurns makes a second turn only if the first changed something, and was cheap, since loops lie in one another.
func (a *analysis) anyTurns(turn func()) {
	r, start := a.open(), a.steps
	a.maybe(turn)
	if len(a.trail) > r.mark && a.steps-start < mostLoopSteps {
		a.maybe(turn)
	}
	a.finish(r, nil)
	a.close(r)
}

func (a *analysis) forEach(l *list, turn func(item value)) {
	start, done := a.steps, 0
	for ; done < len(l.items) && a.isLive && a.steps-start < mostListSteps; done++ {
		turn(l.items[done])
	}
	if rest := l.from(done).anyItem(); rest != nil && a.isLive {
		a.anyTurns(func() { a.forEachObject(rest, turn) })
	}
}

// forEachObject keeps the objects among a value's options apart, so that the fields of one are not paired with those of another.
func (a *analysis) forEachObject(v value, take func(value)) {
	isObject := func(option value) bool { _, is := option.(*object); return is }
	groups := optionsOf(keeping(v, isObject))
	if others := keeping(v, func(option value) bool { return !isObject(option) }); others != nil {
		groups = append(groups[:len(groups):len(groups)], others)
	}
	a.alternatives(len(groups), func(i int) value {
		take(groups[i])
		return nil
	})
}

func (a *analysis) yield(more *list) {
	if yielded := a.frame.yielded; yielded != nil {
		all := yielded.list().clone()
		all.addAll(more)
		a.set(yielded.items, all)
	}
}
