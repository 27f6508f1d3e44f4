package flow

import "github.com/sandboxscan/sandboxscan/internal/wasm/symbols"

// A part is memory that Go's runtime keeps for a map or a channel.
type part uint8

const (
	keys part = iota + 1
	elements
)

// partOf returns a pointer to the one key or element that stands for all in a container.
func (a *analysis) partOf(container *value, p part) *value {
	var parts []target
	for _, t := range container.targets {
		a.spend(4)
		switch owner := a.ownerOf(t); {
		case t.object == a.code || t.object == a.statics:
		case t.object.isPart: // which only a pointer that was lost track of can point to
			parts = append(parts, t)
		default:
			o := a.object(objectKey{owner: owner, part: p}, heapObject)
			if o.isPart, parts = true, append(parts, target{object: o}); t.stride != 0 {
				parts = append(parts, t) // the library made it, so its content is in the object itself
			}
			if !a.containers[owner] {
				a.containers[owner] = true
				t.object.wakeReaders(a.extentOf(t))
			}
		}
	}
	return pointerTo(mergeTargets(parts)...)
}

func (a *analysis) ownerOf(t target) target { return target{object: t.object, base: t.base} }

func (a *analysis) hasParts(t target) bool { return a.containers[a.ownerOf(t)] }

// container applies the model of a function on maps or channels, if the call is to one.
func (a *analysis) container(c *modelCall) (results []*value, ok bool) {
	word := int64(symbols.Word)
	switch {
	case c.Has("assign"), c.Has("access"):
		return []*value{a.lookUp(c)}, true
	case c.Has("iterate"):
		a.store(c.arg(2), word, a.partOf(c.arg(1), keys))
		a.store(a.offset(c.arg(2), word), word, a.partOf(c.arg(1), elements))
	case c.Has("send"):
		a.store(anywhere(a.partOf(c.arg(0), elements)), word, a.load(anywhere(c.arg(1)), 1).anyNumber())
	case c.Has("receive"):
		element := a.load(anywhere(a.partOf(c.arg(c.Index("receive")), elements)), 1)
		a.store(anywhere(c.arg(1-c.Index("receive"))), word, element)
	default:
		return nil, false
	}
	return nil, true
}

// lookUp returns a pointer to a map's element. Its arguments are the map's type, the map and the key.
func (a *analysis) lookUp(c *modelCall) *value {
	word, m, key := int64(symbols.Word), c.arg(1), c.arg(2)
	switch {
	case c.Has("access"):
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

// sizeOf returns the size of a part of the type that a value describes.
func (a *analysis) sizeOf(descriptor *value, of func(symbols.GoType) symbols.GoType) *value {
	if len(descriptor.targets) == 1 {
		if typ, ok := a.typeNamedBy(descriptor.targets[0]); ok {
			return &value{number: of(typ).Size()}
		}
	}
	return unknown
}
