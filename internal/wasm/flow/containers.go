package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A part is memory that belongs to other memory, as that which Go's runtime keeps for a map or a channel.
type part uint8

const (
	keys part = iota + 1
	elements
	// header is what a library's result points to, if its layout is known.
	header
)

// slotSize is the room for an element among those of a map. Go keeps a larger one behind a pointer.
const slotSize = 1 << 10

// partOf returns a pointer to a container's keys or elements. One object stands for
// all the keys of a map, and another for all its elements, in which each literal key has a slot.
func (a *analysis) partOf(container *value, p part) *value {
	var parts []target
	for _, t := range container.targets {
		a.spend(4)
		switch {
		case t.object == a.code || t.object == a.statics:
		case t.object.sharedWith != nil:
			parts = append(parts, t.object.sharedWith.targets...)
		case t.object.isPart: // an imprecise pointer; giving parts to parts would never end
			parts = append(parts, t)
		default:
			if !a.hasParts(t) {
				t.object.wakeReaders(a.extentOf(t))
			}
			o := a.object(a.partKey(t, p), heapObject)
			all := target{object: o}
			if p == elements {
				all.stride, all.latest = slotSize, t.stride == 0 && (t.object == a.stack || a.isSingle(t))
			}
			o.isPart, parts = true, append(parts, all)
			if t.stride != 0 {
				parts = append(parts, t) // the library made it, so its content is in the object itself
			}
		}
	}
	return pointerTo(mergeTargets(parts)...)
}

// partKey tells a map on the stack from what other calls have at that address.
func (a *analysis) partKey(t target, p part) objectKey {
	key := objectKey{owner: target{object: t.object, base: t.base}, part: p}
	if t.object == a.stack {
		key.context = a.context.frameAt(t.base)
	}
	return key
}

// hasParts reports whether a variable has been used as a map or a channel.
func (a *analysis) hasParts(t target) bool {
	return a.objects[a.partKey(t, keys)] != nil || a.objects[a.partKey(t, elements)] != nil
}

// lookUp returns a pointer to a map's element. Its arguments are the map's type, the map and the key.
func (a *analysis) lookUp(c *modelCall) *value {
	word, m, key := int64(symbols.Word), c.arg(1), c.arg(2)
	switch {
	case c.Has("access"): // looking a key up compares it with those in the map
		sought := a.gather(plainly, key).content
		a.noteLiterals(sought, a.gather(plainly, a.partOf(m, keys)).pieces)
		if literals, only := a.literalsAt(key, c.arg(3)); only {
			a.noteLiterals(a.gather(plainly, m).content, literals)
		}
		return a.elementFor(c).carrying(sought)
	case c.Has("byref"):
		a.move(a.partOf(m, keys), key, a.sizeOf(c.arg(0), symbols.GoType.Key))
	default:
		a.store(a.partOf(m, keys), word, key)
	}
	return a.elementFor(c)
}

// elementFor returns a pointer to the element that a call's key may name.
func (a *analysis) elementFor(c *modelCall) *value {
	all, key, size := a.partOf(c.arg(1), elements), c.arg(2), c.arg(3)
	if !c.Has("text") || !key.isConstant() || !size.isConstant() {
		return all
	}
	literals, only := a.literalsAt(key, size)
	if !only {
		return all
	}
	if a.slots[literals[0]] == 0 {
		a.slots[literals[0]] = int64(len(a.slots)) + 1
	}
	one := slices.Clone(all.targets)
	for i, t := range one {
		if t.object.isPart && t.stride == slotSize {
			one[i].offset, one[i].stride = a.slots[literals[0]]*slotSize, 0
		}
	}
	return pointerTo(one...)
}

// sizeOf finds the Go type that a value names, and returns the size of of(type): that of
// a map's key, say.
func (a *analysis) sizeOf(typeWord *value, of func(symbols.GoType) symbols.GoType) *value {
	if len(typeWord.targets) == 1 {
		if typ, ok := a.typeNamedBy(typeWord.targets[0]); ok {
			return &value{number: of(typ).Size()}
		}
	}
	return unknown
}
