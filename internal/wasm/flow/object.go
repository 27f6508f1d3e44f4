package flow

import "slices"

// An object is memory that is told apart from other memory: the stack, the
// static data, or all that one call allocates in one context.
type object struct {
	id   int
	kind objectKind
	// cells hold whatever is stored at any time. The stack's cells are in the
	// state instead, since there the order of stores is followed.
	cells cells
	// thread is that of the code which made it. concurrent has what any other stores, which can happen at any time.
	thread     *callContext
	concurrent cells
	// context is the call that made it. isOnly says that it stands for one piece of memory only.
	context *callContext
	isOnly  bool
	// readers are the nodes to run again when a cell changes, by the page that they read.
	readers map[int64][]*node
	// pieces are the literal strings that the object was put together from.
	pieces []string
	// wrapped is what a library's object was made from, and may read or write
	// later, as a buffered writer does its file.
	wrapped []target
	// isPart marks the keys or the elements of a container, and isOutput stdout or stderr.
	isPart, isOutput bool
	// gathered is the last gathering that walked it, which is quicker to ask than a map.
	gathered *gathering
	// sharedWith, once the outside can get at the object, points to an outsideObject. Only those have a widening.
	sharedWith *value
	widening   *widening
}

type objectKind uint8

const (
	heapObject objectKind = iota
	stackObject
	staticObject
	codeObject
	// A foreignObject is what a static variable of the library points to, as C's stdout does.
	foreignObject
	// An inputObject is a stream that is only read.
	inputObject
	// A methodsObject is a method table that was made at run time.
	methodsObject
	// A hashObject is a hash.Hash or a cipher.AEAD that the library made.
	hashObject
	// An outsideObject is memory of code that a focused pass does not follow.
	outsideObject
)

// An objectKey names an object by the call that made it, or by the variable that
// owns it, as a map owns its keys. part tells several such objects apart.
type objectKey struct {
	callSite
	owner target
	part  part
}

// object returns the object with a key, and makes it on first use.
func (a *analysis) object(key objectKey, kind objectKind) *object {
	if a.objects[key] == nil {
		a.objects[key] = &object{id: len(a.objects), kind: kind, readers: map[int64][]*node{}, context: key.context}
		if a.context != nil {
			a.objects[key].thread = a.context.thread
		}
	}
	return a.objects[key]
}

// special returns a new object that no call makes, so it gets a site that no instruction has.
func (a *analysis) special(kind objectKind) *object {
	return a.object(objectKey{callSite: callSite{site: -1 - len(a.objects)}}, kind)
}

// allocate returns the object that stands for all that the current call makes.
func (a *analysis) allocate(kind objectKind) *object {
	return a.object(objectKey{callSite: a.here()}, kind)
}

// opaque is for an object whose layout is not known, such as one that a library made. It
// lets any byte of the object hold the content, or point to any other byte, and returns a
// pointer into it.
func (a *analysis) opaque(o *object, content inputSet) *value {
	pointer := pointerTo(target{object: o, stride: 1})
	a.addCell(o, cell{place: everywhere(0, endless), value: pointer.carrying(content)})
	return pointer
}

func (a *analysis) addCell(o *object, c cell) {
	a.spend(1 + len(c.value.targets)/4)
	a.addToSnapshot(o, c)
	c.value = c.value.kept()
	grew := o.kind != outsideObject && o.cells.add(c)
	if o.kind != outsideObject && o.thread != a.context.thread {
		grew = o.concurrent.add(c) || grew
	}
	if grew {
		a.spend(len(o.readers[0]) / 4)
		o.wakeReaders(c.place)
	}
	if o.sharedWith != nil {
		a.share(o.sharedWith, c.value)
	}
}

// pages returns the first and last page of a place. The static data is divided into pages
// of 16 bytes, so that a store to one variable does not wake the readers of all. Any other
// object is one page.
func (o *object) pages(p place) (first, last int64) {
	const shift, most = 4, 64
	if o.kind != staticObject {
		return 0, 0
	}
	return p.start >> shift, min(p.start>>shift+most, (p.end-1)>>shift)
}

// watch has the current node run again if a place changes.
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

// addPieces records literals that go into the object.
func (o *object) addPieces(pieces []string) {
	const most = 64
	for _, piece := range pieces {
		if len(o.pieces) < most && !slices.Contains(o.pieces, piece) {
			o.pieces = append(o.pieces, piece)
			o.wakeReaders(everywhere(0, endless))
		}
	}
}
