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

func (a *analysis) onStack(signature wasm.Signature) bool {
	return a.Go != nil && signature.Text == goSignature
}

// A modelCall is one to a function whose code is not followed.
type modelCall struct {
	rules.Model
	name      string
	signature wasm.Signature
	// args are by word. In Go, results says which of those after them may be pointers.
	args           []*value
	resultPointers []bool
	// guessed says that the number of results is not known.
	unknownCallee bool
	// reads are sources that the function is known to read for itself.
	reads inputSet
	// extra is the function's own address and its closure, if it was called through them.
	hidden []*value
}

func (c *modelCall) arg(i int) *value {
	if i < 0 || i >= len(c.args) {
		return unknown
	}
	return c.args[i]
}

// argFor returns the argument that an effect names.
func (c *modelCall) argFor(effect string) *value { return c.arg(c.Index(effect)) }

func (a *analysis) newCall(function uint32, signature wasm.Signature, args []*value) *modelCall {
	c := &modelCall{name: a.Names[function], signature: signature, args: args}
	if !a.onStack(signature) || function < a.ImportedFunctions {
		return c
	}
	frame := a.Go.FrameOf(function)
	c.args = a.stackArgs(frame.Args, frame.Size)
	for i, arg := range c.args {
		if frame.Pointers != nil && (i >= len(frame.Pointers) || !frame.Pointers[i]) && !a.isTypeWord(arg) {
			c.args[i] = arg.withoutTargets()
		}
	}
	words := int(frame.Size+symbols.Word-1) / symbols.Word
	c.resultPointers = pointersAmong(words-len(c.args), len(frame.Pointers)-len(c.args))
	if strings.Contains(c.name, ".func") || strings.HasSuffix(c.name, "-fm") {
		c.hidden = []*value{a.state.globals[closure]}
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

func (a *analysis) newUnknownCall(pointer *value, signature wasm.Signature, args []*value) *modelCall {
	const mostArgs, mostResults = 32 * symbols.Word, 5
	c := &modelCall{name: "an indirect call", signature: signature, args: args, hidden: []*value{pointer}}
	if a.onStack(signature) {
		c.args, c.unknownCallee = a.stackArgs(0, mostArgs), true
		c.resultPointers = slices.Repeat([]bool{true}, mostResults)
		c.hidden = append(c.hidden, a.state.globals[closure])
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
			if c.stride == 0 && !(c.register && at > start) && c.overlaps(word) {
				arg, stored = join(arg, c.seenAt(word)), stored || !c.stale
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
func (a *analysis) returning(c *modelCall, results []*value) *state {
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
	for i := range c.resultPointers {
		word := cell{place: exactly(endOfArgs+int64(i)*symbols.Word, symbols.Word), value: result(i), stale: true}
		isLive := func(old cell) bool { return old.stride == 0 && !old.stale && old.overlaps(word.place) }
		if c.unknownCallee && slices.ContainsFunc(a.state.stack, isLive) {
			break
		}
		a.spend(len(a.state.stack) / 8)
		a.state.stack.replace(word)
	}
	outcome.stack, outcome.globals[stackPointer], outcome.operands = a.state.stack, a.stackAt(start), []*value{zero}
	return outcome
}
