package flow

import "github.com/sandboxscan/sandboxscan/internal/wasm/symbols"

// A part is memory that Go's runtime keeps for a map or a channel.
type part uint8

const (
	keys part = iota + 1
	elements
)

// partOf returns a pointer to a container's keys or elements. One object stands for
// all the keys of a map, and another for all its elements.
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
			o := a.object(partKey(t, p), heapObject)
			o.isPart, parts = true, append(parts, target{object: o})
			if t.stride != 0 {
				parts = append(parts, t) // the library made it, so its content is in the object itself
			}
		}
	}
	return pointerTo(mergeTargets(parts)...)
}

func partKey(t target, p part) objectKey {
	return objectKey{owner: target{object: t.object, base: t.base}, part: p}
}

// hasParts reports whether a variable has been used as a map or a channel.
func (a *analysis) hasParts(t target) bool {
	return a.objects[partKey(t, keys)] != nil || a.objects[partKey(t, elements)] != nil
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
		return a.partOf(m, elements).carrying(sought)
	case c.Has("byref"):
		a.move(a.partOf(m, keys), key, a.sizeOf(c.arg(0), symbols.GoType.Key))
	default:
		a.store(a.partOf(m, keys), word, key)
	}
	return a.partOf(m, elements)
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
