package flow

import "github.com/sandboxscan/sandboxscan/internal/wasm/symbols"

// callLibrary returns the outcome of a call from its model.
func (a *analysis) callLibrary(c *modelCall) *state {
	a.noteVariableStarts(c.args...)
	results := a.applyModel(c)
	if c.Has("stop") {
		return nil
	}
	return a.returning(c, results)
}

// applyModel does what a model says, and returns the results that it knows.
// library.txt explains each effect. Those that are handled here keep the layout
// of memory, and so keep fields apart. All others are left to mix.
func (a *analysis) applyModel(c *modelCall) []*value {
	word := int64(a.PointerSize)
	switch {
	case c.Has("ignore"):
	case c.Has("new"):
		return []*value{a.newMemory(c)}
	case c.Has("set"):
		a.fill(c.arg(0), c.argFor("set"), a.sizeFor(c))
		return []*value{c.arg(0)}
	case c.Has("to"):
		a.move(c.argFor("to"), c.argFor("from"), a.sizeFor(c))
		return []*value{c.argFor("to").anyNumber()}
	case c.Has("appends"):
		// A buffer is often a field of a struct, whose other fields must stay as they are.
		added := a.opaque(a.allocate(heapObject), a.gather(plainly, c.args[min(1, len(c.args)):]...).content|a.steering())
		a.store(c.argFor("appends"), word, join(a.load(c.argFor("appends"), word), added))
	case c.Has("assign", "access"):
		return []*value{a.lookUp(c)}
	case c.Has("iterate"): // an iterator starts with pointers to the key and the element
		a.store(c.arg(2), word, a.partOf(c.arg(1), keys))
		a.store(a.offset(c.arg(2), word), word, a.partOf(c.arg(1), elements))
	case c.Has("send"):
		a.store(anywhere(a.partOf(c.arg(0), elements)), word, a.load(anywhere(c.arg(1)), 1).anyNumber())
	case c.Has("receive"): // of two arguments, one is the channel and the other the destination
		element := a.load(anywhere(a.partOf(c.argFor("receive"), elements)), 1)
		a.store(anywhere(c.arg(1-c.Index("receive"))), word, element)
	case c.Has("defer"):
		a.context.deferred = join(a.context.deferred, c.arg(0))
		return []*value{zero}
	case c.Has("deferred"):
		for _, back := range a.gather(plainly, a.context.deferred).callbacks {
			a.callBack(back, unknown)
		}
	default:
		return a.mix(c)
	}
	return nil
}

// newMemory returns a pointer to what a call allocates, with any content that it is given.
func (a *analysis) newMemory(c *modelCall) *value {
	fresh := pointerTo(target{object: a.allocate(heapObject)})
	switch {
	case c.Has("box"):
		for i, arg := range c.args {
			a.store(a.offset(fresh, int64(i*a.PointerSize)), int64(a.PointerSize), arg)
		}
	case c.Has("from"):
		a.move(fresh, c.argFor("from"), a.sizeFor(c))
	case c.Has("grow"):
		// A heap object can stand for its larger copy too. A copy of unknown size would mix its fields.
		for _, t := range c.argFor("grow").targets {
			if t.object.kind == heapObject {
				fresh = join(fresh, pointerTo(t))
			} else {
				a.move(fresh, pointerTo(t), unknown)
			}
		}
	}
	return fresh
}

// sizeFor returns how many bytes a call copies or fills.
func (a *analysis) sizeFor(c *modelCall) *value {
	if c.Has("type") {
		return a.sizeOf(c.argFor("type"), func(t symbols.GoType) symbols.GoType { return t })
	}
	return c.argFor("size")
}
