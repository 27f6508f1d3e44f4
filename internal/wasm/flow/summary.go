package flow

import "github.com/sandboxscan/sandboxscan/internal/rules"

// A summary is what one of the tool's functions was seen to do, in the calls that
// were followed. It stands in for the function in the calls that are not.
type summary struct {
	followed, prints bool
	reads            inputSet
	// users are the nodes that relied on it, and must be run again if it grows.
	users map[*node]bool
}

func (a *analysis) summaryOf(function uint32) *summary {
	if a.summaries[function] == nil {
		a.summaries[function] = &summary{users: map[*node]bool{}}
	}
	return a.summaries[function]
}

// canFollow reports whether a call has a context, or may get one. It may not if the
// function is already in the chain of callers as often as "most" allows. And since the number
// of chains can grow exponentially, after preciseSteps only a function's first call gets one.
func (a *analysis) canFollow(function uint32, most int, top int64) bool {
	if a.context.callees[calleeKey{a.site, function, top}] != nil {
		return true
	}
	isAffordable := a.outside != nil || a.steps < preciseSteps || !a.summaryOf(function).followed
	a.summarised = a.summarised || !isAffordable
	return a.context.running(function) < most && isAffordable
}

// running counts how often a function is in the chain of calls.
func (c *callContext) running(function uint32) (times int) {
	for ; c != nil; c = c.caller.context {
		if c.function == function {
			times++
		}
	}
	return times
}

// summarise makes a model for a call to one of the tool's functions. A recursive call is
// taken to write nothing, since the levels that were followed make the same writes.
func (a *analysis) summarise(function uint32, c *modelCall) {
	s := a.summaryOf(function)
	s.users[a.node], c.reads, c.Model = true, s.reads, rules.Model{"mixes": -1}
	if a.context.running(function) > 0 {
		c.Model = rules.Model{"pure": -1}
	}
	if s.prints {
		c.Model["print"] = -1
	}
}

// addToSummaries records that the current function and all its callers read some inputs, or print.
func (a *analysis) addToSummaries(reads inputSet, prints bool) {
	for c := a.context; c != nil && (reads != 0 || prints); c = c.caller.context {
		if s := a.summaryOf(c.function); reads&^s.reads != 0 || prints && !s.prints {
			s.reads, s.prints = s.reads|reads, s.prints || prints
			for n := range s.users {
				n.wake()
			}
		}
	}
}
