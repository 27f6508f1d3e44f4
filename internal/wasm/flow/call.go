package flow

import (
	"slices"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// resume goes on after a call, and reports whether it can. A call's outcome is the state
// after it, with only the results as operands, or nil if it is not known to return.
func (a *analysis) resume(outcome *state) bool {
	if outcome == nil {
		return false
	}
	a.state.stack, a.state.globals, a.state.snapshots = outcome.stack, outcome.globals, outcome.snapshots
	a.state.operands = append(a.state.operands, outcome.operands...)
	if a.Go != nil {
		a.state.globals[closure] = unknown
	}
	return true
}

func (a *analysis) modelOf(function uint32) rules.Model {
	if a.Own[function] {
		return rules.Follow
	}
	model, known := a.models[function]
	if !known {
		model = rules.ModelOf(string(a.Language), a.Names[function])
		a.models[function] = model
	}
	return model
}

// hasCode reports whether a function is one whose code can be followed.
func (a *analysis) hasCode(function uint32) bool {
	return function >= a.ImportedFunctions && a.modelOf(function).Has("follow")
}

// call returns the outcome of a call, from the callee's code, its summary or its model.
func (a *analysis) call(function uint32, args []*value, isDirect bool) *state {
	const mostNested = 2 // so a recursion is followed once
	describe := sync.OnceValue(func() *modelCall { return a.newCall(function, args, isDirect) })
	top := a.state.globals[stackPointer].number
	switch {
	case !a.hasCode(function):
	case a.outside != nil && !a.wants(function, top, openly, func() []*value { return describe().words() }):
		a.cover(function)
		return a.callOutside(describe(), a.pointerFrom(origin{function: function}))
	case a.canFollow(function, mostNested, top):
		return a.follow(function, args, inOrder)
	default:
		a.summarise(function, describe())
		a.state.snapshots = nil
	}
	return a.callLibrary(describe())
}

// A timing says when a callee runs.
type timing uint8

const (
	inOrder timing = iota
	// meanwhile is before the caller goes on, but perhaps many times or never.
	meanwhile
	// anyTime is for a function that a library may keep, as it does a goroutine.
	anyTime
)

// allocates reports whether an object is made in a call, or in those that it makes.
func (c *callContext) allocates(o *object) bool {
	maker := o.context
	for maker != nil && maker.depth > c.depth {
		maker = maker.caller.context
	}
	return maker == c
}

// contextFor returns the context of the current call, and makes it on first use.
func (a *analysis) contextFor(function uint32, when timing) *callContext {
	caller, key := a.context, calleeKey{a.site, function, a.state.globals[stackPointer].number}
	callee := caller.callees[key]
	if callee == nil {
		callee = a.newContext(function, caller.depth+1, key.top)
		caller.callees[key] = callee
		callee.thread = caller.thread
		callee.repeats = caller.repeats || when != inOrder || a.isInLoop() || caller.running(function) > 0
		if when == anyTime {
			callee.thread = callee
		}
	}
	callee.caller = a.position
	return callee
}

// follow runs a callee's code in a context of its own, and returns the outcome.
func (a *analysis) follow(function uint32, args []*value, when timing) *state {
	callee := a.contextFor(function, when)
	if a.isInLoop() {
		a.age(callee.allocates)
		for i, arg := range args {
			args[i] = arg.aged(callee.allocates)
		}
	}
	if when == anyTime {
		a.state.snapshots = nil
	}
	if steering := a.steering(); steering&^callee.inherited != 0 {
		callee.inherited |= steering
		callee.markAll()
	}
	a.noteVariableStarts(args...)
	// A callee cannot see Go's saved registers, or what earlier calls left behind.
	// Keeping those from it means that its state widens less often.
	endOfArgs := callee.top + symbols.Word + callee.graph.frame.Size
	isPrivate := func(c cell) bool { return (c.register || c.stale) && c.start >= endOfArgs }
	shared := slices.Clone(a.state.stack)
	private := shared.remove(endOfArgs, endless, isPrivate)
	a.spend(len(shared) + len(private))
	// A recursion is followed once, so that level stands for the deeper ones, whose numbers differ.
	pass := func(arg *value) *value { return arg }
	if a.context.running(function) > 0 {
		pass = (*value).anyNumber
	}
	if a.Go != nil {
		shared.change(callee.top+symbols.Word, endOfArgs, func(c *cell) { c.register, c.value = false, pass(c.value) })
	} else {
		for i, arg := range args {
			args[i] = pass(arg)
		}
	}
	a.enter(callee, &state{globals: a.state.globals, stack: shared, snapshots: a.state.snapshots}, args)
	a.solve(callee)
	if callee.returned == nil {
		return nil
	}
	outcome := a.clone(callee.returned)
	if a.Go != nil {
		outcome.stack.change(0, endOfArgs, func(c *cell) { c.stale = true })
	}
	for _, c := range private {
		outcome.stack.add(c)
	}
	return outcome
}

// callIndirect joins the outcomes of each function that a pointer may name.
func (a *analysis) callIndirect(pointer *value, signature wasm.Signature, args []*value) (outcome *state) {
	functions, unresolved := a.resolve(pointer, signature)
	before := a.state
	each := func(call func() *state) {
		a.state = a.clone(before)
		if one := call(); one != nil {
			a.merge(&outcome, one)
		}
	}
	for _, f := range functions {
		each(func() *state { return a.call(f, args, false) })
	}
	if unresolved {
		each(func() *state {
			c := a.newUnknownCall(pointer, signature, args)
			if i := slices.IndexFunc(pointer.targets, isOutside); i >= 0 && a.Go != nil {
				return a.callOutside(c, pointer.targets[i].object.sharedWith)
			}
			if a.outside != nil && a.Go != nil && pointer.targets == nil { // nothing shows that it is the library's
				return a.callOutside(c, a.pointerFrom(origin{a.context.function, true}))
			}
			return a.callLibrary(c)
		})
	}
	a.state = before
	return outcome
}

// resolve returns the functions that a pointer may name, and whether it may also name one
// that is not known.
func (a *analysis) resolve(pointer *value, signature wasm.Signature) (functions []uint32, unresolved bool) {
	fits := func(f uint32) bool { return a.SignatureOf(f).Text == signature.Text }
	if a.Go != nil {
		for _, t := range pointer.targets {
			if t.object == a.code && fits(uint32(t.base)) {
				functions = append(functions, uint32(t.base))
			} else {
				unresolved = unresolved || t.object != a.statics
			}
		}
		return functions, unresolved || functions == nil
	}
	if f, ok := a.Slots[uint32(pointer.number)]; ok && pointer.isConstant() && fits(f) {
		return []uint32{f}, false
	}
	// In C and Rust a function pointer is a small number like any other, so we soon
	// lose track of it. It may then be any of the tool's functions of that type.
	return slices.DeleteFunc(slices.Clone(a.callees[signature.Text]), func(f uint32) bool { return !a.Own[f] }), true
}
