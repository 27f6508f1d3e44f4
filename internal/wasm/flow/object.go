package flow

// An object is memory that is told apart from other memory: the stack, the
// static data, or all that one call allocates in one context.
type object struct {
	id   int
	kind objectKind
	// cells hold whatever is stored at any time. Those of the stack, where
	// order matters, are in the state instead.
	cells cells
	// readers are looked at again when a cell changes, by the page that they read.
	readers map[int64][]*node
	// pieces are the literal strings that the object was put together from.
	pieces []string
	// wrapped is what a library's object was made with, and may read or write.
	wrapped []target
	isPart  bool
	// sink is set for an output stream.
	sink Outlet
}

type objectKind uint8

const (
	heapObject objectKind = iota
	stackObject
	staticObject
	codeObject
	// A foreignObject is what a variable of the library points to.
	foreignObject
	// An inputObject is a stream that is only read.
	inputObject
	// A methodsObject is a method table that was made at run time.
	methodsObject
)

// An objectKey says which object is meant.
type objectKey struct {
	callContext *callContext
	site        int
	// owner and part name what hangs off a variable, as a map's keys do.
	owner target
	part  part
}

func (a *analysis) object(key objectKey, kind objectKind) *object {
	if a.objects[key] == nil {
		a.objects[key] = &object{id: len(a.objects), kind: kind, readers: map[int64][]*node{}}
	}
	return a.objects[key]
}

// opaque returns a pointer to an object whose layout is not known: any part of
// it may hold the sources, or point to any other.
func (a *analysis) opaque(o *object, content inputSet) *value {
	pointer := pointerTo(target{object: o, stride: 1})
	a.addCell(o, cell{place: everywhere(0, endless), value: pointer.carrying(content)})
	return pointer
}

func (a *analysis) addCell(o *object, c cell) {
	if a.spend(1 + len(c.value.targets)/4); o.cells.add(c) {
		a.spend(len(o.readers[0]) / 4)
		o.wakeReaders(c.place)
	}
}

// pages returns the first and the last that hold a place. Only the static data has more than one.
func (o *object) pages(p place) (first, last int64) {
	const shift, most = 4, 64
	if o.kind != staticObject {
		return 0, 0
	}
	return p.start >> shift, min(p.start>>shift+most, (p.end-1)>>shift)
}

func (a *analysis) watch(o *object, p place) {
	for page, last := o.pages(p); page <= last; page++ {
		if w := (watcher{o, page, a.node}); !a.watchers[w] {
			a.watchers[w], o.readers[page] = true, append(o.readers[page], a.node)
		}
	}
}

type watcher struct {
	object *object
	page   int64
	node   *node
}

func (o *object) wakeReaders(p place) {
	for page, last := o.pages(p); page <= last; page++ {
		for _, n := range o.readers[page] {
			n.wake()
		}
	}
}
