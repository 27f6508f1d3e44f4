package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/symbols"
)

// callLibrary applies a function's model. library.txt says what each effect means.
func (a *analysis) callLibrary(c *call) *state {
	for _, arg := range c.args {
		a.escape(arg)
	}
	results, done := a.container(c)
	if !done {
		results, done = a.memoryEffect(c)
	}
	if !done && !c.Has("ignore") {
		results = a.generalEffect(c)
	}
	if c.Has("stop") {
		return nil
	}
	return a.returning(c, results)
}

// allocate returns the object that the current call makes.
func (a *analysis) allocate(kind objectKind) *object {
	return a.object(objectKey{context: a.node.context, site: a.site}, kind)
}

// memoryEffect applies the models that keep the layout of memory.
func (a *analysis) memoryEffect(c *call) (results []*value, ok bool) {
	size := c.argFor("size")
	if c.Has("type") {
		size = a.sizeOf(c.argFor("type"), func(t symbols.GoType) symbols.GoType { return t })
	}
	switch {
	case c.Has("set"):
		a.fill(c.arg(0), c.argFor("set"), size)
		return []*value{c.arg(0)}, true
	case c.Has("appends"):
		// A buffer is often a field, and the rest of its struct is not touched.
		content := a.opaque(a.allocate(heapObject), a.gather(plainly, c.args[min(1, len(c.args)):]...).data|a.steering())
		a.store(c.argFor("appends"), int64(a.Word()), join(a.load(c.argFor("appends"), int64(a.Word())), content))
		return nil, true
	case c.Has("to"):
		a.move(c.argFor("to"), c.argFor("from"), size)
		return []*value{c.argFor("to").vague()}, true
	case c.Has("defer"):
		a.node.context.deferred = join(a.node.context.deferred, c.arg(0))
		return []*value{zero}, true
	case c.Has("deferred"):
		if deferred := a.node.context.deferred; deferred != nil {
			for _, back := range a.gather(plainly, deferred).callbacks {
				a.callBack(back, unknown)
			}
		}
		return nil, true
	case !c.Has("new"):
		return nil, false
	}
	fresh := pointerTo(target{object: a.allocate(heapObject)})
	switch {
	case c.Has("box"):
		for i, arg := range c.args {
			a.store(a.offset(fresh, int64(i*a.Word())), int64(a.Word()), arg)
		}
	case c.Has("from"):
		a.move(fresh, c.argFor("from"), size)
	case c.Has("grow"):
		// What is on the heap already stands for its larger copy too, which keeps fields apart.
		for _, t := range c.argFor("grow").targets {
			if t.object.kind == heapObject {
				fresh = join(fresh, pointerTo(t))
			} else {
				a.move(fresh, pointerTo(t), unknown)
			}
		}
	}
	return []*value{fresh}, true
}

func styleOf(c *call) style {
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

// generalEffect takes a function to mix all that it can get at, and to put
// that in its results and, unless it is pure, wherever else it can.
func (a *analysis) generalEffect(c *call) []*value {
	// Rust returns what does not fit a number through a first argument.
	indirect := a.Language == symbols.Rust && c.Has("out")
	inputs := slices.Concat(c.args, c.extra)
	if i := c.Index("except"); 0 <= i && i < len(inputs) {
		a.noteLiterals(a.gather(plainly, inputs[0]).data, a.gather(plainly, inputs[i]).pieces)
		inputs[i] = unknown
	}
	if c.Has("scratch") || indirect {
		inputs = inputs[min(1, len(inputs)):]
	}
	if a.Language == symbols.Rust && c.Has("formats") {
		inputs = a.rustFormat(inputs)
	}
	g := a.gather(styleOf(c), inputs...)
	data := a.applySource(c, g)
	if a.noteUse(data); c.Has("parses") {
		for _, source := range a.sourcesOf(data) {
			source.Numeric = true
		}
	}
	a.recordRead(data &^ g.data)
	if data |= c.reads; !c.Has("stop") { // since a last message tells one fact at most
		data |= a.steering()
	}

	made := a.allocate(kindOfResult(c))
	pointer := a.opaque(made, 0)
	if c.Has("joins") {
		made.addPieces(g.pieces)
	}
	if c.Has("compares") {
		a.noteLiterals(g.data, g.pieces)
	}
	data = a.applyCallbacks(c, g, data, pointer)
	if !c.Has("fact") {
		a.opaque(made, data)
	}
	a.applyWrites(c, g, made, pointer.tainted(data))

	results := a.shapeResults(c, pointer, data)
	if indirect {
		const words = 4 // of a String in a Result
		a.store(c.arg(0), min(words*4, a.variable(firstTarget(c.arg(0), made)).length()), pointer)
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

func kindOfResult(c *call) objectKind {
	switch {
	case c.Has("methods"):
		return methodsObject
	case c.Has("stdio") && c.arg(0).number == 0:
		return inputObject
	}
	return heapObject
}

func (o *object) addPieces(pieces []string) {
	const most = 64
	for _, piece := range pieces {
		if len(o.pieces) < most && !slices.Contains(o.pieces, piece) {
			o.pieces = append(o.pieces, piece)
			o.changed(everywhere(0, endless))
		}
	}
}

// applyCallbacks calls the tool's functions that the library was handed, and returns the data with their results.
func (a *analysis) applyCallbacks(c *call, g *gathering, data labels, pointer *value) labels {
	callbacks := g.callbacks
	if c.Has("callback") {
		if f, ok := a.Slots[uint32(c.argFor("callback").number)]; ok {
			callbacks = append(callbacks, callback{function: f})
		}
	}
	if c.Has("reflects") || c.guessed && slices.ContainsFunc(c.extra[0].targets, func(t target) bool { return t.object.kind == methodsObject }) {
		callbacks = append(callbacks, a.ownMethods(join(pointerTo(joinAll(g.variables)...), pointer))...)
	}
	if len(callbacks) == 0 {
		return data
	}
	given := pointer
	if c.Has("maps") { // so only what the callback returns is in the result
		given = a.opaque(a.object(objectKey{context: a.node.context, site: a.site, part: elements}, heapObject), 0)
	}
	a.opaque(given.targets[0].object, data)
	var returned labels
	for _, back := range callbacks {
		returned |= a.gather(plainly, a.callBack(back, given.tainted(data))...).data
	}
	if c.Has("maps") {
		return returned
	}
	return data | returned
}

func joinAll(targets []target) []target {
	joined, _ := joinTargets(nil, slices.SortedFunc(slices.Values(targets), compareTargets))
	return joined
}

// applyWrites puts what a function has mixed where it can. For an output stream, that is a flow.
func (a *analysis) applyWrites(c *call, g *gathering, made *object, mixed *value) {
	written := g.variables
	switch {
	case c.Has("print"), c.Has("stream") && !a.isMadeByTool(c.argFor("stream")):
		if a.noteFlow(mixed.data, Output, c); !c.Has("mixes") {
			return
		}
	case c.Has("exit"):
		a.noteFlow(c.argFor("exit").data, ExitCode, c)
		return
	case c.Has("into"), c.Has("stream"):
		first := max(c.Index("into"), c.Index("stream"))
		last := first + 1
		if a.isDescriptor(c.arg(first)) || c.Has("interface") {
			last++
		}
		written = a.gather(plainly, c.args[min(first, len(c.args)):min(last, len(c.args))]...).variables
	case c.Has("pure"), c.Has("fact"), c.Has("joins"), c.Has("number"):
		return
	}
	written = slices.DeleteFunc(slices.Clone(written), func(t target) bool { return t.object == a.statics && t.base < a.mutable })
	for _, t := range written {
		if t.object.sink != "" {
			a.noteFlow(mixed.data, t.object.sink, c)
		}
		if mixed.data != 0 {
			a.write(t, cell{place: a.variable(t), value: mixed})
		}
	}
	// A wrapper, such as a buffered writer, keeps what it was made with.
	if !c.Has("fact") && len(written) > 0 && (slices.Contains(c.results, true) || !a.onStack(c.signature)) {
		var grew bool
		if made.wrapped, grew = joinTargets(made.wrapped, joinAll(written)); grew {
			made.changed(everywhere(0, endless))
		}
	}
}

// isMadeByTool tells a stream that the tool opened from one of the library's standard ones.
func (a *analysis) isMadeByTool(stream *value) bool {
	return len(stream.targets) > 0 && !slices.ContainsFunc(stream.targets, func(t target) bool {
		return t.object.kind == staticObject || t.object.kind == foreignObject
	})
}

// shapeResults gives each word of the results its value. A number is a length,
// an index or a flag, and so no content, unless the model says so or a number went in.
func (a *analysis) shapeResults(c *call, pointer *value, data labels) []*value {
	number := unknown
	if c.Has("number") || c.guessed {
		number = unknown.tainted(data)
	} else if !c.Has("fact") && !slices.Contains(c.results, true) {
		for _, arg := range c.args {
			number = number.tainted(arg.data)
		}
	}
	switch {
	case c.Has("fact"):
		return nil
	case !a.onStack(c.signature):
		return []*value{pointer.tainted(number.data)}
	case c.guessed:
		return slices.Repeat([]*value{pointer}, len(c.results))
	}
	results := make([]*value, len(c.results))
	hasError := len(results) > 2 && c.results[len(results)-1] && c.results[len(results)-2] && !c.Has("quotes")
	for i, isPointer := range c.results {
		switch {
		case hasError && i >= len(results)-2:
			results[i] = unknown
		case isPointer && i == 0 && c.Has("cut"):
			results[i] = a.nameBefore(c, data)
		case isPointer && c.Has("number"):
			results[i] = pointer.tainted(number.data)
		case isPointer:
			results[i] = pointer
		case i == 0 || c.Has("numbers"):
			results[i] = number
		default:
			results[i] = unknown
		}
	}
	return results
}

// nameBefore returns what comes before a separator. In an entry of the environment, before "=" there is only the name.
func (a *analysis) nameBefore(c *call, data labels) *value {
	if separators, _ := a.literals(c.argFor("cut"), c.arg(c.Index("cut")+1)); slices.Equal(separators, []string{"="}) {
		data &^= a.labelled[sourceKey{kind: Environment}]
	}
	return a.opaque(a.object(objectKey{context: a.node.context, site: a.site, part: keys}, heapObject), data)
}
