package flow

import (
	"reflect"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A style says how a Go library reads a value that it gets in an interface. Reading by
// type leaves out what the library never prints, such as a field that JSON skips.
type style struct {
	// methods are tried in order. If a type has one, the library uses its result in place of the value.
	methods []string
	// json skips the fields that encoding/json does.
	json bool
	// behindMethods reads a value that has methods of the tool's, and captured what a closure of the tool's has captured.
	behindMethods, captured bool
}

var (
	// plainly is the style of a library function that asks no method.
	plainly = style{}
	// openly is that of the tool's own code, which can assert a type.
	openly = style{behindMethods: true}
	// wholly is that of a closure's own code.
	wholly = style{behindMethods: true, captured: true}
)

func styleOf(c *modelCall) style {
	switch {
	case c.Has("formats"):
		return style{methods: []string{"Error", "String"}}
	case c.Has("logs"):
		return style{methods: []string{"LogValue", "Error", "MarshalText", "String"}}
	case c.Has("marshals"):
		return style{methods: []string{"MarshalJSON", "MarshalText"}, json: true}
	}
	return plainly
}

// typeNamedBy returns the type for the first word of an interface. That points to the type
// itself, or to a method table that starts with the interface's type and then the value's.
func (a *analysis) typeNamedBy(t target) (typ symbols.GoType, ok bool) {
	if a.Go == nil || t.object != a.statics || t.offset != 0 || t.stride != 0 {
		return typ, false
	}
	address := uint64(t.base)
	if inter, ok := a.Go.TypeAt(a.Image.Uint(address, symbols.Word)); ok && inter.Kind() == reflect.Interface {
		address = a.Image.Uint(address+symbols.Word, symbols.Word)
	}
	return a.Go.TypeAt(address)
}

// isTypeWord reports whether a value is the first word of an interface, and all its
// possible types are known.
func (a *analysis) isTypeWord(v *value) bool {
	return len(v.targets) > 0 && !slices.ContainsFunc(v.targets, func(t target) bool {
		_, ok := a.typeNamedBy(t)
		return !ok
	})
}

// methodsIn notes the tool's own functions in a method table, and reports whether there are any.
func (g *gathering) methodsIn(itab target, receiver *value) (own bool) {
	const first = 3 * symbols.Word
	if _, isType := g.Go.TypeAt(uint64(itab.base)); isType {
		return false
	}
	for at := uint64(itab.base) + first; ; at += symbols.Word {
		f, ok := g.Go.FunctionAt(g.Image.Uint(at, symbols.Word))
		g.spend(1)
		if !ok {
			return own
		}
		if g.Own[f] {
			own, g.callbacks = true, append(g.callbacks, callback{function: f, receiver: receiver})
		}
	}
}

// interfaceValue takes in the two words of an interface. exported is false below
// a field that is not exported, where reflection cannot call methods.
func (g *gathering) interfaceValue(typeWord, word *value, exported bool) {
	for _, t := range typeWord.targets {
		typ, _ := g.typeNamedBy(t)
		hasOwnMethods := g.methodsIn(t, word)
		// A library that asks no method of its own accord can only call those of the interface.
		if hasOwnMethods && g.style.methods == nil && !g.style.behindMethods || typ.Kind() == reflect.Bool {
			continue
		}
		switch answered := g.askMethod(typ, word, exported); {
		case answered:
		case typ.IsDirect():
			g.pointerShaped(typ, word, exported)
		default:
			g.valueAt(typ, word, exported)
		}
	}
}

// askMethod takes in the result of the first of the style's methods that a type has, and
// reports whether there is one. A library's method is taken to show the whole value.
func (g *gathering) askMethod(typ symbols.GoType, receiver *value, exported bool) bool {
	for _, name := range g.style.methods {
		f, ok := typ.Method(name)
		if !ok || !exported {
			continue
		}
		results := []*value{receiver}
		if g.Own[f] {
			results = g.callBack(callback{function: f, receiver: receiver}, unknown)
		}
		for _, result := range results {
			g.takeValue(result, nil)
		}
		return true
	}
	return false
}

// pointerShaped takes in a value that is a single pointer, such as a map. word is that
// pointer, and not its address.
func (g *gathering) pointerShaped(typ symbols.GoType, word *value, exported bool) {
	switch typ.Kind() {
	case reflect.Pointer:
		g.valueAt(typ.Elem(), word, exported)
	case reflect.Map:
		if slices.ContainsFunc(word.targets, func(t target) bool { return !g.hasParts(t) || t.stride != 0 }) {
			g.takeValue(word, nil)
		}
		g.element(typ.Key(), g.partOf(word, keys), exported)
		g.element(typ.Elem(), g.partOf(word, elements), exported)
	default:
		g.takeValue(word, nil)
	}
}

// element takes in a field or an element at an address, through its own method if it has one.
func (g *gathering) element(typ symbols.GoType, address *value, exported bool) {
	receiver := address
	if typ.IsDirect() {
		receiver = g.load(address, symbols.Word)
	}
	answered := g.askMethod(typ, receiver, exported && len(address.targets) > 0)
	if !answered {
		g.valueAt(typ, address, exported)
	}
}

// markSeen reports whether any target of an address had not been read as that type.
func (g *gathering) markSeen(typ symbols.GoType, address *value) (isNew bool) {
	for _, t := range address.targets {
		g.spend(2)
		isNew = isNew || !g.seen[visit{t, typ}]
		g.seen[visit{t, typ}] = true
	}
	return isNew
}

// valueAt takes in a value of a known type at an address. Unlike a walk over its memory,
// it leaves out lengths and bools.
func (g *gathering) valueAt(typ symbols.GoType, address *value, exported bool) {
	if typ.Kind() != reflect.Bool {
		g.content |= address.content
	}
	if !g.markSeen(typ, address) {
		return
	}
	if slices.ContainsFunc(address.targets, func(t target) bool { return t.object.sharedWith != nil }) {
		address = pointerTo(slices.DeleteFunc(slices.Clone(address.targets), g.takeShared)...)
	}
	g.variables = append(g.variables, address.targets...)
	for _, t := range address.targets {
		g.takeValue(pointerTo(t.object.wrapped...), nil)
	}
	word := func(i int64) *value { return g.load(g.offset(address, i*symbols.Word), symbols.Word) }
	each := func(pointer *value) *value { return g.add(pointer, &value{stride: max(1, typ.Elem().Size())}) }
	switch typ.Kind() {
	case reflect.Bool:
	case reflect.String:
		g.takeValue(word(0), nil)
	case reflect.Slice:
		g.element(typ.Elem(), each(word(0)), exported)
	case reflect.Array:
		g.element(typ.Elem(), each(address), exported)
	case reflect.Struct:
		for _, f := range typ.Fields() {
			if visible := f.Exported || f.Embedded; !g.style.json || visible && f.Tag.Get("json") != "-" {
				g.element(f.Type, g.offset(address, f.Offset), exported && visible)
			}
		}
	case reflect.Interface:
		if g.isTypeWord(word(0)) {
			g.interfaceValue(word(0), word(1), exported)
		} else {
			g.takeValue(join(word(0), word(1)), nil)
		}
	case reflect.Pointer, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		g.pointerShaped(typ, word(0), exported)
	default:
		g.content |= g.load(address, max(1, typ.Size())).content
	}
}
