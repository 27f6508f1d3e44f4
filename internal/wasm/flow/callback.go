package flow

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A callback is one of the tool's functions that a library was handed.
type callback struct {
	function uint32
	// closure or receiver is what the function was bound to.
	closure, receiver *value
}

// callBack calls one with data in each argument, and returns its results.
func (a *analysis) callBack(back callback, data *value) []*value {
	const gap = 1 << 13 // wider than any arguments
	if back.function < a.ImportedFunctions {
		return nil
	}
	if top := a.state.globals[stackPointer].number - gap; !a.canFollow(back.function, 1, top) {
		return []*value{data.carrying(a.summaryOf(back.function).reads)}
	}
	signature, before := a.SignatureOf(back.function), a.state
	a.state = a.clone(before)
	defer func() { a.state = before }()
	args, top := slices.Repeat([]*value{data}, signature.Params), before.globals[stackPointer].number-gap
	var words []place
	if a.onStack(signature) {
		args, words = []*value{zero}, a.passOnStack(back, data, top)
	}
	a.state.globals[stackPointer] = a.stackAt(top)
	outcome := a.follow(back.function, args)
	if outcome == nil {
		return nil
	}
	results := outcome.operands
	for _, c := range outcome.stack {
		if len(words) > 0 && c.start >= words[0].start && c.start < words[len(words)-1].end && !c.passed {
			results = append(results, c.value)
		}
	}
	// It may also not be called at all.
	before.stack.merge(slices.DeleteFunc(outcome.stack, func(c cell) bool { return c.start < top+gap }))
	return results
}

func (a *analysis) passOnStack(back callback, data *value, top int64) (words []place) {
	frame := a.Go.FrameOf(back.function)
	isPointer := func(i int64) bool { return i >= 0 && int(i) < len(frame.Pointers) && frame.Pointers[i] }
	for i := range (frame.Size + symbols.Word - 1) / symbols.Word {
		arg := value{content: data.content}
		switch {
		case i == 0 && back.receiver != nil:
			arg = *back.receiver
		case isPointer(i):
			arg = value{targets: data.targets}
		case isPointer(i - 1): // so this is a length
			arg = value{}
		case isPointer(i + 1): // so this may be a method table
			arg.targets = data.targets
		}
		words = append(words, exactly(top+(i+1)*symbols.Word, symbols.Word))
		arg.number, arg.stride = 0, 1
		a.state.stack.replace(cell{place: words[i], value: &arg, passed: true})
	}
	if a.state.globals[closure] = unknown; back.closure != nil {
		a.state.globals[closure] = back.closure
	}
	return words
}

// ownMethods returns those that reflection, or a method table made at run time, could call.
func (a *analysis) ownMethods(receiver *value) (methods []callback) {
	for _, f := range a.callees[goSignature] {
		if a.Own[f] && strings.Contains(a.Names[f], ".(*") && !strings.Contains(a.Names[f], ".func") {
			methods = append(methods, callback{function: f, receiver: receiver})
		}
	}
	return methods
}
