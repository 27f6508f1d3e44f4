package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// resume goes on after a call, whose outcome has the results as its operands. It is nil if the call cannot return.
func (a *analysis) resume(outcome *state) bool {
	if outcome == nil {
		return false
	}
	a.state.stack, a.state.globals = outcome.stack, outcome.globals
	a.state.operands = append(a.state.operands, outcome.operands...)
	if a.Go != nil {
		a.state.globals[closure] = unknown
	}
	return true
}

func (a *analysis) modelOf(function uint32) rules.Model {
	model, known := a.models[function]
	if !known {
		if model = rules.Follow; !a.Own[function] {
			model = rules.ModelOf(string(a.Language), a.Names[function])
		}
		a.models[function] = model
	}
	return model
}

func (a *analysis) call(function uint32, signature wasm.Signature, args []*value) *state {
	model := a.modelOf(function)
	followed := model.Has("follow") && function >= a.ImportedFunctions
	if followed && a.canFollow(function, 2, a.state.globals[stackPointer].number) {
		return a.follow(function, args)
	}
	c := a.newCall(function, signature, args)
	if c.Model = model; followed {
		a.summarise(function, c)
	}
	return a.callLibrary(c)
}

// follow analyses a callee in a context of its own.
func (a *analysis) follow(function uint32, args []*value) *state {
	caller, key := a.node.context, calleeKey{a.site, function, a.state.globals[stackPointer].number}
	callee := caller.callees[key]
	if callee == nil {
		callee = a.newContext(function, caller, key.top)
		caller.callees[key] = callee
		a.summaryOf(function).contexts++
	}
	callee.caller, callee.block, callee.site = a.node, a.block, a.site
	if steering := a.steering(); steering&^callee.inherited != 0 {
		callee.inherited |= steering
		callee.markAll()
	}
	for _, arg := range args {
		a.noteVariableStarts(arg)
	}
	// No callee can see Go's saved registers, and with fewer cells it is solved less often.
	endOfArgs := callee.top + symbols.Word + callee.graph.frame.Size
	var shared, private cells
	for _, c := range a.state.stack {
		if (c.register || c.stale) && c.start >= endOfArgs {
			private = append(private, c)
		} else {
			shared = append(shared, c)
		}
	}
	a.enter(callee, &state{globals: a.state.globals, stack: shared}, args)
	if a.solve(callee); callee.returned == nil {
		return nil
	}
	outcome := a.clone(callee.returned)
	for i, c := range outcome.stack {
		outcome.stack[i].stale = c.start < endOfArgs && a.Go != nil
	}
	outcome.stack.merge(private)
	return outcome
}

// callIndirect joins the outcomes of each function that a pointer may name.
func (a *analysis) callIndirect(pointer *value, signature wasm.Signature, args []*value) (outcome *state) {
	functions, unresolved := a.resolve(pointer, signature)
	before := a.state
	each := func(call func() *state) {
		a.state = a.clone(before)
		if one := call(); one != nil {
			one.locals = nil
			a.merge(&outcome, one)
		}
	}
	for _, f := range functions {
		each(func() *state { return a.call(f, signature, args) })
	}
	if unresolved {
		each(func() *state { return a.callLibrary(a.newUnknownCall(pointer, signature, args)) })
	}
	a.state = before
	return outcome
}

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
	// A table index is a small number like any other, so it is soon lost.
	return slices.DeleteFunc(slices.Clone(a.callees[signature.Text]), func(f uint32) bool { return !a.Own[f] }), true
}
