package flow

import "github.com/sandboxscan/sandboxscan/internal/rules"

// A summary is what a function was seen to do in the contexts that it has.
// Calls that get none of their own are judged by it.
type summary struct {
	contexts int
	reads    inputSet
	prints   bool
	// users are the nodes that were judged by it.
	users map[*node]bool
}

func (a *analysis) summaryOf(function uint32) *summary {
	if a.summaries[function] == nil {
		a.summaries[function] = &summary{users: map[*node]bool{}}
	}
	return a.summaries[function]
}

// canFollow reports whether a call has a context, or gets one. It does not if the
// function is already running so many times. The number of call chains can
// grow exponentially, so once the work is no longer small, only a function's
// first call gets one.
func (a *analysis) canFollow(function uint32, most int, top int64) bool {
	if a.node.context.callees[calleeKey{a.site, function, top}] != nil {
		return true
	}
	return a.node.context.running(function) < most && (a.steps < preciseSteps || a.summaryOf(function).contexts == 0)
}

func (c *callContext) running(function uint32) (times int) {
	for ; c != nil; c = c.parent {
		if c.function == function {
			times++
		}
	}
	return times
}

// summarise makes a call to one of the tool's functions like one to a
// library's. What a recursion writes, the calls that were followed write too.
func (a *analysis) summarise(function uint32, c *modelCall) {
	s := a.summaryOf(function)
	s.users[a.node], c.reads, c.Model = true, s.reads, rules.Model{"mixes": -1}
	if a.node.context.running(function) > 0 {
		c.Model = rules.Model{"pure": -1}
	}
	if s.prints {
		c.Model["print"] = -1
	}
}

func (a *analysis) recordRead(inputs inputSet) { a.record(inputs, false) }

func (a *analysis) recordOutput() { a.record(0, true) }

func (a *analysis) record(reads inputSet, prints bool) {
	for c := a.node.context; c != nil && (reads != 0 || prints); c = c.parent {
		if s := a.summaryOf(c.function); reads&^s.reads != 0 || prints && !s.prints {
			s.reads, s.prints = s.reads|reads, s.prints || prints
			for n := range s.users {
				n.wake()
			}
		}
	}
}
