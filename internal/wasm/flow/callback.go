package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A callback is one of the tool's functions that a library was handed.
type callback struct {
	function uint32
	// closure or receiver is what the function was bound to.
	closure, receiver *value
	// isAsked marks a method that the library calls at once, and does not keep.
	isAsked bool
}

// given returns all that a callback gets, if it is passed data.
func (back callback) given(data *value) []*value {
	return []*value{cmp.Or(back.closure, unknown), cmp.Or(back.receiver, unknown), data}
}

// applyCallbacks calls the tool's functions that a library function was handed. They are given
// pointer, which leads to the content. It returns the content with what they return.
func (a *analysis) applyCallbacks(c *modelCall, g *gathering, content inputSet, pointer *value) inputSet {
	callbacks := g.callbacks
	if f, ok := a.Slots[uint32(c.argFor("callback").number)]; ok && c.Has("callback") {
		callbacks = append(callbacks, callback{function: f})
	}
	isMethodTable := func(t target) bool { return t.object.kind == methodsObject }
	if c.Has("reflects") || c.unknownCallee && slices.ContainsFunc(c.hidden[0].targets, isMethodTable) {
		callbacks = append(callbacks, a.ownMethods(join(pointerTo(mergeTargets(g.variables)...), pointer))...)
	}
	if len(callbacks) == 0 {
		return content
	}
	result := content
	if c.Has("maps") { // only what the callback returns is in the result, so it is given another object
		result, pointer = 0, a.opaque(a.object(objectKey{callSite: a.here(), part: elements}, heapObject), 0)
	}
	a.opaque(pointer.targets[0].object, content)
	for _, back := range callbacks {
		result |= a.gather(plainly, a.callBack(back, pointer.carrying(content))...).content
	}
	return result
}

// callBack follows a callback with data in each argument, and returns its results. Its
// frame is put well below the current one, as if the library's frames lay between.
func (a *analysis) callBack(back callback, data *value) []*value {
	const gap = 1 << 13 // wider than any arguments
	if back.function < a.ImportedFunctions {
		return nil
	}
	top := a.state.globals[stackPointer].number - gap
	if a.outside != nil && !a.wants(back.function, top, wholly, func() []*value { return back.given(data) }) {
		return a.abandon(back, data)
	}
	if !a.canFollow(back.function, 1, top) {
		results := []*value{data.carrying(a.summaryOf(back.function).reads)}
		if back.isAsked { // it may show all of its value
			results = append(results, back.receiver)
		}
		return results
	}
	signature, before := a.SignatureOf(back.function), a.state
	a.state = a.clone(before)
	defer func() { a.state = before }()
	args := slices.Repeat([]*value{data}, signature.Params)
	if a.onStack(signature) {
		args = []*value{zero}
		a.passOnStack(back, data, top)
	} else if back.receiver != nil && len(args) > 0 {
		args[0] = back.receiver
	}
	when := anyTime
	if back.isAsked {
		when = meanwhile
	}
	a.state.globals[stackPointer] = a.stackAt(top)
	outcome := a.follow(back.function, args, when)
	if outcome == nil {
		return nil
	}
	results := slices.Clone(a.resultsIn(outcome, back.function, top))
	for i, result := range results {
		results[i] = result.kept()
	}
	// The library may not call it at all, so its stores add to what was there.
	outcome.stack.removeBelow(top + gap)
	a.state = outcome
	a.age(a.context.callees[calleeKey{a.site, back.function, top}].allocates)
	before.stack.merge(outcome.stack)
	if back.isAsked {
		before.snapshots, _, _ = before.snapshots.joined(outcome.snapshots)
	}
	return results
}

// resultsIn returns what a function that was entered at top returns in a state.
func (a *analysis) resultsIn(returned *state, function uint32, top int64) []*value {
	if !a.onStack(a.SignatureOf(function)) {
		return returned.operands
	}
	var results []*value
	frame, start := a.Go.FrameOf(function), top+symbols.Word
	for c := range returned.stack.within(start+frame.Args, start+frame.Size) {
		if !c.passed {
			results = append(results, c.value)
		}
	}
	return results
}

// passOnStack stores the arguments of a Go callback.
func (a *analysis) passOnStack(back callback, data *value, top int64) {
	frame := a.Go.FrameOf(back.function)
	start, words := top+symbols.Word, (frame.Size+symbols.Word-1)/symbols.Word
	for i := range int(words) {
		arg := value{content: data.content}
		switch {
		case i == 0 && back.receiver != nil:
			arg = *back.receiver
		case frame.IsPointer(i):
			arg = value{targets: data.targets}
		case frame.IsPointer(i - 1): // so this is a length
			arg = value{}
		case frame.IsPointer(i + 1): // so this may be a method table
			arg.targets = data.targets
		}
		arg.number, arg.stride = 0, 1
		a.state.stack.replace(cell{place: exactly(start+int64(i)*symbols.Word, symbols.Word), value: &arg, passed: true})
	}
	a.state.globals[closure] = cmp.Or(back.closure, unknown)
}

// ownMethods returns the tool's methods that reflection, or a method table made at run
// time, could call.
func (a *analysis) ownMethods(receiver *value) (methods []callback) {
	for _, f := range a.callees[goSignature] {
		if a.Own[f] && strings.Contains(a.Names[f], ".(*") && !strings.Contains(a.Names[f], ".func") {
			methods = append(methods, callback{function: f, receiver: receiver})
		}
	}
	return methods
}
