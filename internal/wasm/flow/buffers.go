package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// appendTo adds content to the Go slice at an address, as a write to a bytes.Buffer does. The buffer is
// often a field of a struct, whose other fields stay as they are.
//
// A buffer that has been reset starts on new memory, which lacks what it held before. That still lies past its
// end, so the capacity carries it as spare, and it comes back if the tool ever slices up to that capacity.
func (a *analysis) appendTo(slice *value, content inputSet) {
	const word = symbols.Word
	size, capacity := a.offset(slice, word), a.offset(slice, 2*word)
	isEmpty := a.holdsZero(size, word)
	old := a.load(slice, word)
	spare := a.load(capacity, word).spare
	if isEmpty {
		spare |= a.gather(plainly, old).content
		content |= spare & a.load(pointerTo(target{object: a.resliced}), 1).content
	}
	added := unknown.carrying(content | a.steering())
	a.store(anywhere(old.withoutContent()), 1, added) // a slice that was taken earlier shows it too

	o := a.object(objectKey{callSite: a.here(), part: header}, heapObject)
	fresh := a.allocateLatest(o, unknown)
	a.store(anywhere(fresh), 1, added)
	if !isEmpty {
		fresh = join(a.load(slice, word), fresh)
	}
	a.store(slice, word, fresh)
	a.store(size, word, unknown)
	a.store(capacity, word, &value{stride: 1, spare: spare})
}

// noteReslicing is called for a number that bounds a slice.
func (a *analysis) noteReslicing(bound *value) {
	if bound.spare != 0 {
		a.addCell(a.resliced, cell{place: exactly(0, 1), value: unknown.carrying(bound.spare)})
	}
}

// holdsZero reports whether some bytes are sure to be zero now.
func (a *analysis) holdsZero(pointer *value, size int64) bool {
	if len(pointer.targets) != 1 || pointer.targets[0].stride != 0 {
		return false
	}
	t := pointer.targets[0]
	p, s := a.placeOf(t, size), a.snapshotFor(t)
	found := a.cellsAt(t, p)
	isKnown := t.object == a.stack && len(found) > 0 || s != nil && s.has(p, p)
	return isKnown && !slices.ContainsFunc(found, func(c cell) bool { return !c.value.isConstant() || c.value.number != 0 })
}

// sliceInWriter returns the address of the slice in an io.Writer, if that can only be one of Go's two kinds of buffer.
func (a *analysis) sliceInWriter(typeWord, pointer *value) (slice *value, ok bool) {
	if len(typeWord.targets) != 1 {
		return nil, false
	}
	typ, ok := a.typeNamedBy(typeWord.targets[0])
	if !ok {
		return nil, false
	}
	write, ok := typ.Method("Write")
	if !ok || !a.modelOf(write).Has("appends") {
		return nil, false
	}
	return a.offset(pointer, int64(a.modelOf(write).Index("appends")*symbols.Word)), true
}
