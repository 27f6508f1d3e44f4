package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/symbols"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// goSignature is that of every function written in Go. Its arguments and
// results are on the stack, above the return address.
const goSignature = "\x01\x7f\x01\x7f"

func (a *analysis) onStack(signature wasm.Signature) bool {
	return a.Go != nil && signature.Text == goSignature
}

// finish goes on after a call, whose outcome has the results as its operands. It is nil if the call cannot return.
func (a *analysis) finish(outcome *state) bool {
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
	if followed && a.affords(function, 2, a.state.globals[stackPointer].number) {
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
		a.escape(arg)
	}
	// No callee can see Go's saved registers, and with fewer cells it is solved less often.
	endOfArgs := callee.top + symbols.Word + callee.body.frame.Size
	var shared, private cells
	for _, c := range a.state.stack {
		if (c.spill || c.spent) && c.start >= endOfArgs {
			private = append(private, c)
		} else {
			shared = append(shared, c)
		}
	}
	a.enter(callee, &state{globals: a.state.globals, stack: shared}, args)
	if a.solve(callee); callee.exit == nil {
		return nil
	}
	outcome := a.clone(callee.exit)
	for i, c := range outcome.stack {
		outcome.stack[i].spent = c.start < endOfArgs && a.Go != nil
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

// A call is one to a function whose code is not followed.
type call struct {
	rules.Model
	name      string
	signature wasm.Signature
	// args are by word. In Go, results says which of those after them may be pointers.
	args    []*value
	results []bool
	// guessed says that the number of results is not known.
	guessed bool
	// reads are sources that the function is known to read for itself.
	reads labels
	// extra is the function's own address and its closure, if it was called through them.
	extra []*value
}

func (c *call) arg(i int) *value {
	if i < 0 || i >= len(c.args) {
		return unknown
	}
	return c.args[i]
}

// argFor returns the argument that an effect names.
func (c *call) argFor(effect string) *value { return c.arg(c.Index(effect)) }

func (a *analysis) newCall(function uint32, signature wasm.Signature, args []*value) *call {
	c := &call{name: a.Names[function], signature: signature, args: args}
	if !a.onStack(signature) || function < a.ImportedFunctions {
		return c
	}
	frame := a.Go.FrameOf(function)
	c.args = a.stackArgs(frame.Args, frame.Size)
	for i, arg := range c.args {
		if frame.Pointers != nil && (i >= len(frame.Pointers) || !frame.Pointers[i]) && !a.isDescriptor(arg) {
			c.args[i] = arg.scalar()
		}
	}
	words := int(frame.Size+symbols.Word-1) / symbols.Word
	c.results = pointersAmong(words-len(c.args), len(frame.Pointers)-len(c.args))
	if strings.Contains(c.name, ".func") || strings.HasSuffix(c.name, "-fm") {
		c.extra = []*value{a.state.globals[closure]}
	}
	return c
}

// pointersAmong guesses which words of a Go function's results are pointers,
// from how many there are and how many go up to the last pointer.
func pointersAmong(words, upToLast int) []bool {
	const sliceAndError = 5
	pointers := make([]bool, max(0, words))
	for i := range pointers {
		isLength := i > 0 && i == upToLast-2 && upToLast < words || upToLast == sliceAndError && (i == 1 || i == 2)
		pointers[i] = i < upToLast && !isLength
	}
	return pointers
}

func (a *analysis) newUnknownCall(pointer *value, signature wasm.Signature, args []*value) *call {
	const mostArgs, mostResults = 32 * symbols.Word, 5
	c := &call{name: "an indirect call", signature: signature, args: args, extra: []*value{pointer}}
	if a.onStack(signature) {
		c.args, c.guessed = a.stackArgs(0, mostArgs), true
		c.results = slices.Repeat([]bool{true}, mostResults)
		c.extra = append(c.extra, a.state.globals[closure])
	}
	return c
}

// stackArgs returns the words above the return address, up to the last that was
// stored for this call. Any other may be a result that was left where it is needed.
func (a *analysis) stackArgs(least, most int64) (args []*value) {
	start, count := a.state.globals[stackPointer].number+symbols.Word, 0
	for at := start; at < start+most; at += symbols.Word {
		var arg *value
		word, stored := exactly(at, symbols.Word), at < start+least
		a.spend(1 + len(a.state.stack)/8)
		for _, c := range a.state.stack {
			if c.stride == 0 && !(c.spill && at > start) && c.overlaps(word) {
				arg, stored = join(arg, c.seenAt(word)), stored || !c.spent
			}
		}
		if arg == nil && !stored {
			break
		}
		if args = append(args, cmp.Or(arg, unknown)); stored {
			count = len(args)
		}
	}
	return args[:count]
}

// returning makes the outcome of a call that was not followed.
func (a *analysis) returning(c *call, results []*value) *state {
	result := func(i int) *value {
		if i < len(results) {
			return results[i]
		}
		return unknown
	}
	outcome := &state{globals: a.state.globals}
	if !a.onStack(c.signature) {
		for i := range c.signature.Results {
			outcome.operands = append(outcome.operands, result(i))
		}
		outcome.stack = a.state.stack
		return outcome
	}
	start := a.state.globals[stackPointer].number + symbols.Word
	endOfArgs := start + int64(len(c.args))*symbols.Word
	a.state.stack = slices.DeleteFunc(a.state.stack, func(old cell) bool { return old.end <= endOfArgs })
	for i := range c.results {
		word := cell{place: exactly(endOfArgs+int64(i)*symbols.Word, symbols.Word), value: result(i), spent: true}
		isLive := func(old cell) bool { return old.stride == 0 && !old.spent && old.overlaps(word.place) }
		if c.guessed && slices.ContainsFunc(a.state.stack, isLive) {
			break
		}
		a.spend(len(a.state.stack) / 8)
		a.state.stack.replace(word)
	}
	outcome.stack, outcome.globals[stackPointer], outcome.operands = a.state.stack, a.stackAt(start), []*value{zero}
	return outcome
}
