package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// callLibrary applies a function's model. library.txt says what each effect means.
func (a *analysis) callLibrary(c *modelCall) *state {
	for _, arg := range c.args {
		a.noteVariableStarts(arg)
	}
	results, done := a.container(c)
	if !done {
		results, done = a.memoryEffect(c)
	}
	if !done && !c.Has("ignore") {
		results = a.mix(c)
	}
	if c.Has("stop") {
		return nil
	}
	return a.returning(c, results)
}

// allocate returns the object that the current call makes.
func (a *analysis) allocate(kind objectKind) *object {
	return a.object(objectKey{callContext: a.node.context, site: a.site}, kind)
}

func styleOf(c *modelCall) style {
	switch {
	case c.Has("formats"):
		return formatted
	case c.Has("logs"):
		return logged
	case c.Has("marshals"):
		return marshaled
	}
	return plainly
}

// mix takes a function to mix all that it can get at, and to put
// that in its results and, unless it is pure, wherever else it can.
func (a *analysis) mix(c *modelCall) []*value {
	// Rust returns what does not fit a number through a first argument.
	indirect := a.Language == symbols.Rust && c.Has("out")
	inputs := slices.Concat(c.args, c.hidden)
	if i := c.Index("except"); 0 <= i && i < len(inputs) {
		a.noteLiterals(a.gather(plainly, inputs[0]).content, a.gather(plainly, inputs[i]).pieces)
		inputs[i] = unknown
	}
	if c.Has("scratch") || indirect {
		inputs = inputs[min(1, len(inputs)):]
	}
	if a.Language == symbols.Rust && c.Has("formats") {
		inputs = a.rustFormat(inputs)
	}
	g := a.gather(styleOf(c), inputs...)
	content := a.applyReads(c, g)
	if a.noteUse(content); c.Has("parses") {
		for _, input := range a.inputsIn(content) {
			input.Numeric = true
		}
	}
	a.recordRead(content &^ g.content)
	if content |= c.reads; !c.Has("stop") { // since a last message tells one fact at most
		content |= a.steering()
	}

	made := a.allocate(kindOfResult(c))
	pointer := a.opaque(made, 0)
	if c.Has("joins") {
		made.addPieces(g.pieces)
	}
	if c.Has("compares") {
		a.noteLiterals(g.content, g.pieces)
	}
	content = a.applyCallbacks(c, g, content, pointer)
	if !c.Has("fact") {
		a.opaque(made, content)
	}
	a.applyWrites(c, g, made, pointer.carrying(content))

	results := a.shapeResults(c, pointer, content)
	if indirect {
		const words = 4 // of a String in a Result
		a.store(c.arg(0), min(words*4, a.extentOf(firstTarget(c.arg(0), made)).length()), pointer)
	}
	return results
}

func firstTarget(v *value, otherwise *object) target {
	if len(v.targets) == 0 {
		return target{object: otherwise}
	}
	return v.targets[0]
}

func (p place) length() int64 { return p.end - p.start }

func (o *object) addPieces(pieces []string) {
	const most = 64
	for _, piece := range pieces {
		if len(o.pieces) < most && !slices.Contains(o.pieces, piece) {
			o.pieces = append(o.pieces, piece)
			o.wakeReaders(everywhere(0, endless))
		}
	}
}

// applyCallbacks calls the tool's functions that the library was handed, and returns the data with their results.
func (a *analysis) applyCallbacks(c *modelCall, g *gathering, content inputSet, pointer *value) inputSet {
	callbacks := g.callbacks
	if c.Has("callback") {
		if f, ok := a.Slots[uint32(c.argFor("callback").number)]; ok {
			callbacks = append(callbacks, callback{function: f})
		}
	}
	if c.Has("reflects") || c.unknownCallee && slices.ContainsFunc(c.hidden[0].targets, func(t target) bool { return t.object.kind == methodsObject }) {
		callbacks = append(callbacks, a.ownMethods(join(pointerTo(mergeTargets(g.variables)...), pointer))...)
	}
	if len(callbacks) == 0 {
		return content
	}
	given := pointer
	if c.Has("maps") { // so only what the callback returns is in the result
		given = a.opaque(a.object(objectKey{callContext: a.node.context, site: a.site, part: elements}, heapObject), 0)
	}
	a.opaque(given.targets[0].object, content)
	var returned inputSet
	for _, back := range callbacks {
		returned |= a.gather(plainly, a.callBack(back, given.carrying(content))...).content
	}
	if c.Has("maps") {
		return returned
	}
	return content | returned
}

func mergeTargets(targets []target) []target {
	joined, _ := joinTargets(nil, slices.SortedFunc(slices.Values(targets), compareTargets))
	return joined
}
