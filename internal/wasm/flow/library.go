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
		with := zero
		if c.Index("set") >= 0 {
			with = c.argFor("set")
		}
		a.fill(c.arg(0), with, a.sizeFor(c))
		return []*value{c.arg(0)}
	case c.Has("to"):
		a.move(c.argFor("to"), c.argFor("from"), a.sizeFor(c))
		return []*value{c.argFor("to").anyNumber()}
	case c.Has("appends"):
		added := a.gather(plainly, c.args[min(1, len(c.args)):]...)
		a.appendTo(a.offset(c.arg(0), int64(c.Index("appends"))*word), added.content)
	case c.Has("assign", "access"):
		return []*value{a.lookUp(c)}
	case c.Has("delete"):
		a.fill(a.elementFor(c), zero, a.sizeOf(c.arg(0), symbols.GoType.Elem))
	case c.Has("iterate"): // an iterator starts with pointers to the key and the element
		a.store(c.arg(2), word, a.partOf(c.arg(1), keys))
		a.store(a.offset(c.arg(2), word), word, a.partOf(c.arg(1), elements))
	case c.Has("send"):
		a.store(anywhere(a.partOf(c.arg(0), elements)), word, a.load(anywhere(c.arg(1)), 1).anyNumber())
	case c.Has("receive"): // of two arguments, one is the channel and the other the destination
		element := a.load(anywhere(a.partOf(c.argFor("receive"), elements)), 1)
		a.store(anywhere(c.arg(1-c.Index("receive"))), word, element)
	case c.Has("defer"):
		a.context.deferred = join(a.context.deferred, c.arg(0).kept())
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
	if !c.Has("grow") {
		fresh = a.allocateLatest(a.allocate(heapObject), a.sizeFor(c))
		for i, arg := range c.args {
			c.args[i] = arg.aged(func(o *object) bool { return o == fresh.targets[0].object })
		}
	}
	switch {
	case c.Has("box"):
		for i, arg := range c.args {
			a.store(a.offset(fresh, int64(i*a.PointerSize)), int64(a.PointerSize), arg)
		}
	case c.Has("from"):
		a.move(fresh, c.argFor("from"), a.sizeFor(c))
	case c.Has("grow"):
		// A heap object can stand for its larger copy too.
		for _, t := range c.argFor("grow").targets {
			if t.object.kind == heapObject {
				fresh = join(fresh, pointerTo(t))
			} else {
				a.move(fresh, pointerTo(t), a.sizeFor(c))
			}
		}
	}
	return fresh
}

// sizeFor returns how many bytes a call allocates, copies or fills.
func (a *analysis) sizeFor(c *modelCall) *value {
	if !c.Has("type") {
		return c.argFor("size")
	}
	size := a.sizeOf(c.argFor("type"), func(t symbols.GoType) symbols.GoType { return t })
	switch {
	case !c.Has("count"):
		return size
	case size.isConstant() && size.number == 1:
		return c.argFor("count")
	}
	all := &value{stride: 1}
	all.multiply(size, c.argFor("count"))
	return all
}
