package flow

import (
	"cmp"
	"math"
	"slices"
	"unicode"
)

const (
	// stackTop is where the stack is taken to start. Any aligned address far from the data would do.
	stackTop = 0x7000_0000
	// endless is the end of an object whose size is not known.
	endless = math.MaxInt64 / 2
	// longestTable bounds the static entries that one read takes in.
	longestTable = 512
)

// isStatic reports whether a number could be the address of a static variable.
func (a *analysis) isStatic(address int64) bool {
	const zeroed = 1 << 24 // C and Rust do not say how many zeroed variables follow their data
	start, end := a.Image.Bounds()
	return a.IsAddress(uint64(address)) || a.Go == nil && end > 0 && uint64(address) >= start && uint64(address) < end+zeroed
}

// extentOf returns the bytes of the variable that a target points into.
func (a *analysis) extentOf(t target) place {
	switch t.object.kind {
	case stackObject:
		return a.context.variableAt(cmp.Or(t.base, t.offset)) // the stack pointer itself has no base
	case staticObject:
		// Code refers to each field of a table's first entry as if it were a variable.
		last := t.base + max(t.stride, int64(a.PointerSize)) - 1
		return everywhere(t.base, max(last+1, a.endOfStatic(last)))
	}
	return everywhere(0, endless)
}

// placeOf returns the bytes that an access through a target may touch. An unknown index is
// taken to stay inside its variable.
func (a *analysis) placeOf(t target, size int64) place {
	if t.stride == 0 {
		return exactly(t.base+t.offset, size)
	}
	whole := a.extentOf(t)
	return place{whole.start + modulo(t.base+t.offset-whole.start, t.stride), whole.end, t.stride, size}
}

// isRegister reports whether Go is saving or restoring a register, which it does straight
// from the stack pointer.
func (a *analysis) isRegister(t target) bool {
	return a.Go != nil && t.object == a.stack && t.base == 0
}

// cellsAt returns the cells that a read of a place may find.
func (a *analysis) cellsAt(t target, p place) (found cells) {
	all := t.object.cells
	switch {
	case t.object == a.stack:
		all = slices.Collect(a.state.stack.within(p.start, p.end))
	case t.object == a.statics && p.end <= a.firstWritable:
		all = nil
	default:
		a.watch(t.object, p)
		if s := a.snapshotFor(t); s != nil {
			a.spend(len(all) / 8)
			all = s.current(p)
		}
	}
	a.spend(len(all) / 8)
	for _, c := range all {
		// Saved registers lie among the variables, but indexing a variable never reaches one.
		apart := c.register && p.stride != 0 || c.stride != 0 && p.stride == 0 && a.isRegister(t)
		if !apart && c.overlaps(p) {
			found = append(found, c)
		}
	}
	if t.object == a.statics {
		found = a.addInitial(found, p)
	}
	if writers := a.exposureOf(t.object, p).writers; writers != nil {
		found = append(found, cell{place: p, value: writers})
	}
	return found
}

// addInitial adds what the data segments put at a place. If the place is a whole table, it
// adds only the entries that are pointers.
func (a *analysis) addInitial(found cells, p place) cells {
	word := int64(a.PointerSize)
	if p.stride == 0 {
		v := a.constant(int64(a.Image.Uint(uint64(p.start), int(min(8, p.size)))))
		switch {
		case p.start < a.firstWritable && p.size >= word: // a constant, so its number holds
		case v.number == 0 && p.size == word && len(found) == 0: // perhaps a pointer that the library sets
			v = a.opaque(a.object(objectKey{owner: target{object: a.statics, base: p.start}}, foreignObject), 0)
		default:
			v = v.anyNumber()
		}
		return append(found, cell{place: p, value: v})
	}
	if p.stride > 1 && p.size < word || a.StringAt(uint64(p.start)) != nil {
		return found
	}
	step := max(word, p.stride)
	for at := (p.start + word - 1) &^ (word - 1); at < min(p.end, p.start+longestTable*step); at += step {
		a.spend(1)
		if v := a.constant(int64(a.Image.Uint(uint64(at), int(word)))); v.targets != nil {
			found = append(found, cell{place: exactly(at, word), value: v.anyNumber()})
		}
	}
	return found
}

// load returns what may be read through a pointer. What is read at an index
// that depends on an input carries that input too, as in a table of base64 digits.
func (a *analysis) load(pointer *value, size int64) (result *value) {
	for _, t := range pointer.targets {
		if size == 1 && pointer.content != 0 && len(pointer.targets) == 1 && a.isTableOfClasses(t) {
			return unknown
		}
		p := a.placeOf(t, size)
		found := a.cellsAt(t, p)
		for _, c := range found {
			a.spend(1 + len(c.value.targets)/4)
			result = join(result, c.seenAt(p))
		}
		// Only at an exact place in the stack or the static data are all stores known.
		if len(found) == 0 || t.stride != 0 || t.object != a.stack && t.object != a.statics {
			result = join(result, unknown)
		}
	}
	return cmp.Or(result, unknown).carrying(pointer.content)
}

// isTableOfClasses reports whether a target indexes the table in which Go's unicode.IsLetter and the like, once
// inlined, look a character up. The answer is a fact, as it is from a call.
func (a *analysis) isTableOfClasses(t target) bool {
	const letter = 0x60
	if t.object != a.statics || t.stride == 0 {
		return false
	}
	for r := range rune(unicode.MaxLatin1 + 1) {
		if (a.Image.Uint(uint64(t.base)+uint64(r), 1)&letter != 0) != unicode.IsLetter(r) {
			return false
		}
	}
	return true
}

// store writes through a pointer. If that can only be one place, the old
// value is gone. Otherwise each place that it may be keeps its old value too.
func (a *analysis) store(pointer *value, size int64, v *value) {
	a.noteVariableStarts(v)
	if size < int64(a.PointerSize) && a.Go != nil {
		v = v.withoutTargets()
	}
	v = v.carrying(pointer.content)
	for _, t := range pointer.targets {
		a.spend(1 + len(v.targets)/4)
		c := cell{place: a.placeOf(t, size), value: v, register: a.isRegister(t)}
		if len(pointer.targets) == 1 && t.object == a.stack && t.stride == 0 {
			c.value = v.carrying(a.context.steered[wholeFunction])
			a.spend(2 + len(a.state.stack)/32)
			a.state.stack.replace(c)
		} else {
			c.value = v.carrying(a.steering())
			a.write(t, c)
			if len(pointer.targets) == 1 && t.stride == 0 && a.isSingle(t) && c.start >= 0 {
				a.overwrite(t.object, c)
			}
		}
	}
}

// write adds a cell to a target's object, and hands its value to any code outside that mentions the place.
func (a *analysis) write(t target, c cell) {
	a.keep(t, c)
	if readers := a.exposureOf(t.object, c.place).readers; readers != nil {
		a.share(readers, c.value)
	}
}

// keep adds a cell to a target's object, unless that cannot be read back or cannot be written.
func (a *analysis) keep(t target, c cell) {
	readOnly := t.object == a.code || t.object.kind == inputObject || t.object == a.statics && c.start < a.firstWritable
	if t.object == a.stack {
		a.state.stack.add(c)
	} else if !readOnly && !t.object.isOutput {
		a.addCell(t.object, c)
	}
}

// offset adds a constant to a pointer. In C and Rust the constant may be the address of an
// array, and the pointer only an index.
func (a *analysis) offset(pointer *value, by int64) *value {
	if by == 0 {
		return pointer
	}
	if len(pointer.targets) == 0 || a.Go == nil && a.isStatic(by) {
		return a.add(pointer, a.constant(by))
	}
	return &value{stride: 1, targets: shifted(pointer.targets, by, 0), content: pointer.content}
}

// anywhere returns a pointer to any byte of the same variables.
func anywhere(pointer *value) *value {
	return &value{stride: 1, targets: shifted(pointer.targets, 0, 1), content: pointer.content}
}

// move copies memory. A small, known size is copied word by word, which keeps a struct's fields apart.
// So is any number of elements of such a size.
func (a *analysis) move(to, from, size *value) {
	const mostWords = 128
	word := int64(a.PointerSize)
	if size.stride > word && size.number == 0 && size.stride%word == 0 && size.stride <= mostWords*word {
		each := &value{stride: size.stride}
		to, from, size = a.add(to, each), a.add(from, each), &value{number: size.stride}
	}
	if !size.isConstant() || uint64(size.number) > uint64(mostWords*word) {
		a.store(anywhere(to), word, a.load(anywhere(from), 1).anyNumber())
		return
	}
	var words []*value
	for at := int64(0); at < size.number; at += word {
		words = append(words, a.load(a.offset(from, at), min(word, size.number-at)))
	}
	for i, v := range words {
		at := int64(i) * word
		a.store(a.offset(to, at), min(word, size.number-at), v)
	}
}

func (a *analysis) fill(to, with, size *value) {
	if with.number != 0 {
		with = with.withoutTargets().anyNumber()
	}
	if len(to.targets) == 1 && a.isWhole(to.targets[0], size) {
		a.store(to, endless, with)
	} else if size.isConstant() && 0 < size.number && size.number <= math.MaxInt32 {
		a.store(to, size.number, with)
	} else {
		a.store(anywhere(to), 1, with)
	}
}
