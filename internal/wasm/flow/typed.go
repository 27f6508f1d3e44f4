package flow

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A depth is where a value lies in one that a library reads.
type depth struct {
	isOuter bool
	// isHidden is for below a field that is not exported, where reflection cannot call methods.
	isHidden bool
	// isAddressable is for behind a pointer or in a slice.
	isAddressable bool
	// taken are the names in JSON of the fields of the structs that it is embedded in, which hide its own.
	taken []string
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

// interfaceValue takes in the two words of an interface.
func (g *gathering) interfaceValue(typeWord, word *value, at depth) {
	for _, t := range typeWord.targets {
		typ, _ := g.typeNamedBy(t)
		hasOwnMethods := g.methodsIn(t, word)
		// A library that asks no method of its own accord can only call those of the interface.
		if hasOwnMethods && g.style.methods == nil && !g.style.byTool || typ.Kind() == reflect.Bool {
			continue
		}
		switch inside := (depth{isHidden: at.isHidden}); {
		case g.askMethod(typ, word, at):
		case typ.IsDirect():
			g.pointerShaped(typ, word, inside)
		default:
			g.valueAt(typ, word, inside)
		}
	}
}

// askMethod takes in the result of the first of the style's methods that a type has, and
// reports whether there is one. A library's method is taken to show the whole value.
func (g *gathering) askMethod(typ symbols.GoType, receiver *value, at depth) bool {
	names := g.style.methods
	if at.isOuter {
		names = slices.Concat(g.style.outer, names)
	}
	for _, name := range names {
		f, ok := typ.Method(name)
		method := callback{function: f, receiver: receiver, isAsked: true}
		switch {
		case !ok || at.isHidden:
			continue
		case !g.Own[f]:
			g.takeValue(receiver, nil)
		case name == "Format":
			g.takeWritten(method)
		default:
			g.absorb(g.gather(plainly, g.callBack(method, unknown)...))
		}
		return true
	}
	return false
}

// pointerShaped takes in a value that is a single pointer, such as a map. word is that
// pointer, and not its address.
func (g *gathering) pointerShaped(typ symbols.GoType, word *value, at depth) {
	switch typ.Kind() {
	case reflect.Pointer:
		g.valueAt(typ.Elem(), word, depth{isHidden: at.isHidden, isAddressable: true, taken: at.taken})
	case reflect.Map:
		if slices.ContainsFunc(word.targets, func(t target) bool { return !g.hasParts(t) || t.stride != 0 }) {
			g.takeValue(word, nil)
		}
		at = depth{isHidden: at.isHidden}
		g.element(typ.Key(), g.partOf(word, keys), at)
		g.element(typ.Elem(), g.partOf(word, elements), at)
	default:
		g.takeValue(word, nil)
	}
}

// element takes in a field or an element at an address, through its own method if it has one.
func (g *gathering) element(typ symbols.GoType, address *value, at depth) {
	receiver := address
	if typ.IsDirect() {
		receiver = g.load(address, symbols.Word)
	}
	pointer, hasPointer := typ.PointerTo()
	switch {
	case len(address.targets) == 0:
	case g.style.json && at.isAddressable && hasPointer && g.askMethod(pointer, address, at), g.askMethod(typ, receiver, at):
		return
	}
	g.valueAt(typ, address, at)
}

// markSeen reports whether any target of an address had not been read as that type.
func (g *gathering) markSeen(typ symbols.GoType, address *value, at depth) (isNew bool) {
	for _, t := range address.targets {
		g.spend(2)
		v := visit{t, typ, at.isHidden, at.isAddressable, at.taken != nil}
		isNew, g.seen[v] = isNew || !g.seen[v], true
	}
	return isNew
}

// valueAt takes in a value of a known type at an address. Unlike a walk over its memory,
// it leaves out lengths and bools.
func (g *gathering) valueAt(typ symbols.GoType, address *value, at depth) {
	if typ.Kind() != reflect.Bool {
		g.content |= address.content
	}
	if !g.markSeen(typ, address, at) {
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
		g.noteReslicing(word(1))
		g.element(typ.Elem(), each(word(0)), depth{isHidden: at.isHidden, isAddressable: true})
	case reflect.Array:
		g.element(typ.Elem(), each(address), depth{isHidden: at.isHidden, isAddressable: at.isAddressable})
	case reflect.Struct:
		g.fieldsAt(typ, address, at)
	case reflect.Interface:
		if g.isTypeWord(word(0)) {
			g.interfaceValue(word(0), word(1), at)
		} else {
			g.takeValue(join(word(0), word(1)), nil)
		}
	case reflect.Pointer, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		g.pointerShaped(typ, word(0), at)
	default:
		g.content |= g.load(address, max(1, typ.Size())).content
	}
}

// fieldsAt takes in the fields of a struct.
func (g *gathering) fieldsAt(typ symbols.GoType, address *value, at depth) {
	isLogValue := strings.HasSuffix(typ.Name(), "slog.Value") // which slog reads itself
	fields, taken := typ.Fields(), slices.Clone(at.taken)
	for _, f := range fields {
		if f.Exported && !f.Embedded {
			taken = append(taken, nameInJSON(f))
		}
	}
	for _, f := range fields {
		inner := depth{isHidden: at.isHidden || !f.Exported && !f.Embedded, isAddressable: at.isAddressable}
		if f.Embedded && f.Tag.Get("json") == "" {
			inner.taken = taken
		}
		isSkipped := !f.Exported && !f.Embedded || f.Tag.Get("json") == "-" || slices.Contains(at.taken, nameInJSON(f))
		if !g.style.json || isLogValue || !isSkipped {
			g.element(f.Type, g.offset(address, f.Offset), inner)
		}
	}
}

func nameInJSON(f symbols.GoField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return cmp.Or(name, f.Name)
}
