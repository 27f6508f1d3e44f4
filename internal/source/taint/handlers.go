package taint

import "github.com/sandboxscan/sandboxscan/internal/source/tree"

// A handler is code that runs later, any number of times: for a call, a timer or an event.
type handler struct {
	// run takes no arguments, and calls function, which is the program's.
	run, function value
	when          *conditions
	// from is where it was set up.
	from       *frame
	isGuessing bool
	// steps are those that it took in the first round.
	steps int
}

// later adds a handler, unless there are enough for the same code. A timer may set itself again for ever.
func (a *analysis) later(run, function value, when *conditions) {
	const mostAtStart, mostLater = 600, 2
	nodeOf := func(v value) *tree.Node {
		if o, isObject := v.(*object); isObject && o.code != nil {
			return o.code.node
		}
		return nil
	}
	alike := 0
	for _, h := range a.handlers {
		if h.function == function && nodeOf(h.run) == nodeOf(run) {
			return
		}
		if nodeOf(h.function) == nodeOf(function) {
			alike++
		}
	}
	a.steps += len(a.handlers) / 8
	isTimer := when != nil
	if a.isLive && (alike < mostLater || alike < mostAtStart && a.round <= 1 && !isTimer) {
		from := *a.frame.user
		from.calls = 0
		a.handlers = append(a.handlers, handler{run, function, a.when.and(when), &from, a.isGuessing, 0})
	}
}

// handle gives a handler about as many steps again in the second round. The first has seen all of its code, so a cut there is no gap.
func (a *analysis) handle(i int) {
	const margin = 100_000
	h, outer, start := a.handlers[i], a.frame, a.steps
	a.frame, a.isGuessing, a.isRepeating = &frame{user: h.from}, h.isGuessing, h.steps > 0
	if a.isRepeating {
		a.deadline = start + h.steps + margin
	}
	a.maybe(func() {
		a.when = h.when
		a.guarded(func() { a.await(a.call(h.run)) })
	})
	a.frame, a.when, a.isGuessing, a.deadline = outer, nil, false, 0
	a.handlers[i].steps = a.steps - start
}

// callUncalled calls each of the server's own functions that nothing was seen to call. A library that we do not know may.
func (a *analysis) callUncalled() {
	const share, stepsOfEach = MaxSteps / 20, 30_000 // a bundle has much that is never called
	start := a.steps
	a.isGuessing = true
	for i := 0; i < len(a.functions) && a.steps-start < share; i++ {
		w := a.functions[i]
		if w.isCalled || !a.place(w.example.code.node.At).Own {
			continue
		}
		a.deadline = a.steps + stepsOfEach
		a.aside(func() {
			a.catching(func() { a.invoke(w.example, &call{this: anything, list: list{rest: anything}, isAwaited: true}) })
			a.isLive = false
		})
		a.isLive, a.when = !a.isSpent(), nil
	}
	a.isGuessing, a.deadline = false, 0
}
