package flow

import "github.com/sandboxscan/sandboxscan/internal/rules"

// A summary is what one of the tool's functions was seen to do, in the calls that
// were followed. It stands in for the function in the calls that are not.
type summary struct {
	followed, prints bool
	// returns are the inputs that its results lead to. They are worked out only once it has users.
	reads, returns inputSet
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

// summarise makes a model for a call to one of the tool's functions. A recursive call is taken
// to read and write nothing, since the levels that were followed do the same. It returns what they do.
func (a *analysis) summarise(function uint32, c *modelCall) {
	s := a.summaryOf(function)
	c.reads, c.Model = s.reads, rules.Model{"mixes": -1}
	if a.context.running(function) > 0 {
		c.returns, c.reads, c.Model = s.returns, 0, rules.Model{"pure": -1}
	}
	a.relyOn(function)
	if s.prints {
		c.Model["print"] = -1
	}
}

// relyOn has the current node run again when a function's summary grows.
func (a *analysis) relyOn(function uint32) {
	s := a.summaryOf(function)
	for c := a.context; c != nil && len(s.users) == 0; c = c.caller.context {
		if c.function == function {
			c.markAll()
		}
	}
	s.users[a.node] = true
}

// noteReturn adds what a context returns to its function's summary.
func (a *analysis) noteReturn(c *callContext, returned *state) {
	s := a.summaryOf(c.function)
	if len(s.users) == 0 {
		return
	}
	if content := a.gather(wholly, a.resultsIn(returned, c.function, c.top)...).content; content&^s.returns != 0 {
		s.returns |= content
		for n := range s.users {
			n.wake()
		}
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
