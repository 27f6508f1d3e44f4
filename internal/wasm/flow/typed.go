package flow

import (
	"reflect"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A style says how a Go library reads a value that it gets in an interface.
type style struct {
	// methods speak for a type that has one.
	methods []string
	// json skips the fields that encoding/json does.
	json bool
}

var (
	plainly   = style{}
	formatted = style{methods: []string{"Error", "String"}}
	logged    = style{methods: []string{"LogValue", "Error", "MarshalText", "String"}}
	marshaled = style{methods: []string{"MarshalJSON", "MarshalText"}, json: true}
)

// typeNamedBy returns the type that a type word or a method table stands for.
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

// isTypeWord reports whether a value is the first word of an interface, and of known types.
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
		if g.spend(1); !ok {
			return own
		}
		if g.Own[f] {
			own, g.callbacks = true, append(g.callbacks, callback{function: f, receiver: receiver})
		}
	}
}

func (g *gathering) interfaceValue(descriptor, word *value, exported bool) {
	for _, t := range descriptor.targets {
		typ, _ := g.typeNamedBy(t)
		switch {
		case g.methodsIn(t, word) && g.style.methods == nil: // so the library only calls those
		case typ.Kind() == reflect.Bool, exported && g.askMethod(typ, word):
		case typ.IsDirect():
			g.pointerShaped(typ, word, exported)
		default:
			g.valueAt(typ, word, exported)
		}
	}
}

// askMethod takes in what a type's method says of a value, if the style asks one.
func (g *gathering) askMethod(typ symbols.GoType, receiver *value) bool {
	for _, name := range g.style.methods {
		f, ok := typ.Method(name)
		if !ok {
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

// pointerShaped takes in a value that is one pointer.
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

// element takes in a part of a value, whose own methods may speak for it.
func (g *gathering) element(typ symbols.GoType, address *value, exported bool) {
	receiver := address
	if typ.IsDirect() {
		receiver = g.load(address, symbols.Word)
	}
	if !exported || len(address.targets) == 0 || !g.askMethod(typ, receiver) {
		g.valueAt(typ, address, exported)
	}
}

func (g *gathering) isNew(typ symbols.GoType, address *value) (isNew bool) {
	for _, t := range address.targets {
		g.spend(2)
		isNew = isNew || !g.seen[visit{t, typ}]
		g.seen[visit{t, typ}] = true
	}
	return isNew
}

// valueAt takes in a value at an address. Unlike a walk over its memory, it leaves out lengths and flags.
func (g *gathering) valueAt(typ symbols.GoType, address *value, exported bool) {
	if typ.Kind() != reflect.Bool {
		g.content |= address.content
	}
	if !g.isNew(typ, address) {
		return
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
