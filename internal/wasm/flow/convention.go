package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// goSignature is that of every function written in Go. Its arguments and
// results are on the stack, above the return address.
const goSignature = "\x01\x7f\x01\x7f"

// onStack reports whether a function of some type takes its arguments on the stack, as Go's do.
func (a *analysis) onStack(signature wasm.Signature) bool {
	return a.Go != nil && signature.Text == goSignature
}

// A modelCall is a call to a function whose code is not followed.
type modelCall struct {
	rules.Model
	name      string
	signature wasm.Signature
	// args has a value for each word, so a Go string is two.
	args []*value
	// resultPointers says, for each word of a Go function's results, whether it may be a pointer.
	resultPointers []bool
	// unknownCallee marks an indirect Go call that was not resolved, whose results are a guess.
	unknownCallee bool
	isDirect      bool
	// reads are the inputs that the function reads for itself, and returns those that it only returns, as its summary says.
	reads, returns inputSet
	// hidden is what it gets besides arguments: the pointer that it was called through, and its closure.
	hidden []*value
}

func (c *modelCall) arg(i int) *value {
	if i < 0 || i >= len(c.args) {
		return unknown
	}
	return c.args[i]
}

// words returns all that the callee is given.
func (c *modelCall) words() []*value { return slices.Concat(c.args, c.hidden) }

// argFor returns the argument that an effect names.
func (c *modelCall) argFor(effect string) *value { return c.arg(c.Index(effect)) }

func (a *analysis) newCall(function uint32, args []*value, isDirect bool) *modelCall {
	c := &modelCall{Model: a.modelOf(function), name: a.Names[function], signature: a.SignatureOf(function), args: args, isDirect: isDirect}
	if !a.onStack(c.signature) || function < a.ImportedFunctions {
		return c
	}
	frame := a.Go.FrameOf(function)
	c.args = a.stackArgs(frame.Args, frame.Size)
	for i, arg := range c.args {
		// Go's pointer maps leave out the type in an interface, which we need.
		if frame.Pointers != nil && !frame.IsPointer(i) && !a.isTypeWord(arg) {
			c.args[i] = arg.withoutTargets()
		}
	}
	words := int(frame.Size+symbols.Word-1) / symbols.Word
	c.resultPointers = pointersAmong(words-len(c.args), len(frame.Pointers)-len(c.args))
	if !isDirect && a.hasCode(function) || strings.Contains(c.name, ".func") || strings.HasSuffix(c.name, "-fm") { // it may be a closure
		c.hidden = []*value{a.state.globals[closure]}
	}
	return c
}

// pointersAmong guesses which words of a Go function's results are pointers. Go tells only
// how many words there are, and how many of them go up to the last pointer. Each of those
// is taken for a pointer, unless it stands where a length usually does.
func pointersAmong(words, upToLast int) []bool {
	const sliceAndError = 5
	pointers := make([]bool, max(0, words))
	for i := range pointers {
		isLength := i > 0 && i == upToLast-2 && upToLast < words || upToLast == sliceAndError && (i == 1 || i == 2)
		pointers[i] = i < upToLast && !isLength
	}
	return pointers
}

// newUnknownCall describes a call through a pointer that could not be resolved. It has no
// model, so it mixes all that it is given.
func (a *analysis) newUnknownCall(pointer *value, signature wasm.Signature, args []*value) *modelCall {
	const mostArgs, mostResults = 32 * symbols.Word, 5
	c := &modelCall{name: "an indirect call", signature: signature, args: args, hidden: []*value{pointer}}
	if a.onStack(signature) {
		c.args, c.unknownCallee = a.stackArgs(0, mostArgs), true
		c.resultPointers = slices.Repeat([]bool{true}, mostResults)
		c.hidden = append(c.hidden, a.state.globals[closure])
	}
	// A hash does not change what is written to it. Sum and Seal fill the first slice that they are given, which is then empty.
	isHash := slices.ContainsFunc(pointer.targets, func(t target) bool { return t.object.kind == hashObject })
	if isHash {
		c.Model = rules.Model{"into": 0}
		if size := c.arg(2); size.isConstant() && size.number == 0 {
			c.Model["interface"] = -1
		}
	}
	return c
}

// stackArgs returns the arguments of a Go call, which take between least and most bytes
// above the return address. They end with the last word that was stored for this call. A
// stale word before that one counts too, since the compiler leaves a result where it is if
// the next call needs it there.
//
// The first argument is stored straight from the stack pointer, as a saved register is, and may be a struct of many words.
func (a *analysis) stackArgs(least, most int64) (args []*value) {
	start, count, inFirst := a.state.globals[stackPointer].number+symbols.Word, 0, true
	for at := start; at < start+most; at += symbols.Word {
		var arg *value
		word, stored := exactly(at, symbols.Word), at < start+least
		a.spend(1)
		isFirst := false
		for c := range a.state.stack.within(word.start, word.end) {
			if c.stride == 0 && (!c.register || inFirst) {
				arg, stored, isFirst = join(arg, c.seenAt(word)), stored || !c.stale, isFirst || c.register && !c.stale
			}
		}
		inFirst = isFirst
		if arg == nil && !stored {
			break
		}
		args = append(args, cmp.Or(arg, unknown))
		if stored {
			count = len(args)
		}
	}
	return args[:count]
}

// returning makes the outcome of a call that was not followed. Results that are not given are unknown.
func (a *analysis) returning(c *modelCall, results []*value) *state {
	results = append(results, slices.Repeat([]*value{unknown}, max(c.signature.Results, len(c.resultPointers)))...)
	if !a.onStack(c.signature) {
		return &state{operands: results[:c.signature.Results], globals: a.state.globals, stack: a.state.stack, snapshots: a.state.snapshots}
	}
	// A Go function pops its return address, and leaves its results after its arguments.
	start := a.state.globals[stackPointer].number + symbols.Word
	endOfArgs := start + int64(len(c.args))*symbols.Word
	a.state.stack.remove(0, endOfArgs, func(old cell) bool { return old.end <= endOfArgs })
	for i := range c.resultPointers {
		word := cell{place: exactly(endOfArgs+int64(i)*symbols.Word, symbols.Word), value: results[i], stale: true}
		isLive := func(old cell) bool { return old.stride == 0 && !old.stale }
		if c.unknownCallee && slices.ContainsFunc(slices.Collect(a.state.stack.within(word.start, word.end)), isLive) {
			break // the guess has run into the caller's own variables
		}
		a.spend(2 + len(a.state.stack)/32)
		a.state.stack.replace(word)
	}
	// Its WebAssembly result is 0 unless the goroutine is being switched.
	return &state{operands: []*value{zero}, globals: [2]*value{a.stackAt(start), a.state.globals[closure]}, stack: a.state.stack, snapshots: a.state.snapshots}
}
