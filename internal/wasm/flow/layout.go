package flow

import "github.com/sandboxscan/sandboxscan/internal/wasm/symbols"

// memoryEffect applies the models that keep the layout of memory.
func (a *analysis) memoryEffect(c *modelCall) (results []*value, ok bool) {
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
		content := a.opaque(a.allocate(heapObject), a.gather(plainly, c.args[min(1, len(c.args)):]...).content|a.steering())
		a.store(c.argFor("appends"), int64(a.Word()), join(a.load(c.argFor("appends"), int64(a.Word())), content))
		return nil, true
	case c.Has("to"):
		a.move(c.argFor("to"), c.argFor("from"), size)
		return []*value{c.argFor("to").anyNumber()}, true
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
