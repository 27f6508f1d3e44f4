package flow

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A gathering is all that a library function can get at by following pointers from its arguments.
type gathering struct {
	*analysis
	style style

	content inputSet
	// pieces are the literal strings that were found.
	pieces []string
	// variables are the memory that was walked, which the function could also write.
	variables []target
	callbacks []callback

	seen map[visit]bool
}

// A visit is memory that has been walked, and the Go type that it was read as, if any.
type visit struct {
	target
	as symbols.GoType
	// These are of its depth, at which less of it may show.
	isHidden, isAddressable, isEmbedded bool
}

// gather walks memory from some words, which it takes to lie side by side.
func (a *analysis) gather(s style, words ...*value) *gathering {
	g := &gathering{analysis: a, style: s, seen: map[visit]bool{}}
	if s.byTool {
		now := a.state.snapshots
		a.state.snapshots = nil
		defer func() { a.state.snapshots = now }()
	}
	var list cells
	for i, word := range words {
		list = append(list, cell{place: exactly(int64(i*a.PointerSize), int64(a.PointerSize)), value: word})
	}
	g.takeCells(list, target{})
	return g
}

// takeCells takes in the cells of the variable holder, or the words of an argument list.
// It looks at each word with the next, since two kinds of pair say how to read a value: a
// Go interface, and a Rust value with the function that formats it.
func (g *gathering) takeCells(list cells, holder target) {
	word := int64(g.PointerSize)
	done := make([]bool, len(list))
	for i, c := range list {
		isNext := func(d cell) bool { return d.start == c.start+word && d.stride == c.stride }
		j := slices.IndexFunc(list[i:min(i+4, len(list))], isNext)
		var following *value
		if j > 0 && c.size == word {
			following = list[i+j].value
		}
		if following != nil && c.value.targets != nil {
			g.noteReslicing(following)
		}
		switch {
		case done[i]:
		case following != nil && g.Go != nil && g.isTypeWord(c.value):
			g.interfaceValue(c.value, following, depth{isOuter: true})
			done[i+j] = true
		case following != nil && g.isRustNumber(following):
			g.content |= g.load(c.value, word).content
		case following != nil && g.isRustFormatter(following):
			g.takeWritten(callback{function: g.Slots[uint32(following.number)], receiver: c.value, isAsked: true})
		case holder.object != nil:
			g.takeValue(c.value, pointerTo(target{holder.object, holder.base, c.start - holder.base, c.stride, holder.latest}))
		default:
			g.takeValue(c.value, nil)
		}
	}
}

// takeValue takes in a value and all that it leads to. holder points to where it was
// found, which for a function's address is the closure.
func (g *gathering) takeValue(v, holder *value) {
	g.content |= v.content
	g.spend(1 + len(v.targets)/16)
	for _, t := range v.targets {
		if t.object.gathered == g {
			continue
		}
		g.spend(1)
		if t.object.kind == heapObject && !t.latest {
			t.object.gathered = g
		}
		if t.object == g.code {
			if f := uint32(t.base); g.Own[f] {
				g.callbacks = append(g.callbacks, callback{function: f, closure: holder})
			} else if g.modelOf(f).Has("variable") { // given os.Getenv, a library can read any variable
				g.content |= g.inputNamed(Environment, "")
			}
			continue
		}
		whole := target{object: t.object, base: t.base, latest: t.latest}
		if t.object == g.stack && t.base == 0 {
			whole.base = t.offset
		}
		if !g.seen[visit{target: whole}] {
			g.seen[visit{target: whole}] = true
			g.takeVariable(whole)
		}
	}
}

func (g *gathering) takeVariable(t target) {
	g.spend(4)
	if s := g.StringAt(uint64(t.base)); s != nil && t.object == g.statics {
		g.pieces = append(g.pieces, s.Value)
		if t.base < g.firstWritable {
			return
		}
	}
	if g.takeShared(t) {
		return
	}
	if g.isTypeWord(pointerTo(t)) {
		g.methodsIn(t, nil)
		return
	}
	held := g.cellsAt(t, g.extentOf(t))
	if !g.style.captured && g.isOwnClosure(t, held) { // a library can call it, but cannot read what it captured
		g.takeCells(held[:1], t)
		return
	}
	g.variables, g.pieces = append(g.variables, t), append(g.pieces, t.object.pieces...)
	g.spend(len(t.object.pieces))
	g.takeCells(held, t)
	g.takeValue(pointerTo(t.object.wrapped...), nil)
	if g.hasParts(t) {
		g.takeValue(g.partOf(pointerTo(t), keys), nil)
		g.takeValue(g.partOf(pointerTo(t), elements), nil)
	}
}

// takeShared takes in a variable if the outside can get at it. Any secret in there is out already, so it is not walked.
func (g *gathering) takeShared(t target) bool {
	if t.object.sharedWith != nil {
		g.content, g.variables, g.pieces = g.content|fromOutside, append(g.variables, t), append(g.pieces, t.object.pieces...)
	}
	return t.object.sharedWith != nil
}

// isOwnClosure reports whether a variable starts with the address of one of the tool's functions.
func (a *analysis) isOwnClosure(t target, held cells) bool {
	if len(held) == 0 || held[0].start != t.base || held[0].stride != 0 {
		return false
	}
	code := held[0].value.targets
	return len(code) == 1 && code[0].object == a.code && a.Own[code[0].base]
}

// rustFormat returns the words of a core::fmt::Arguments that lead to its text and its
// values. Those never point to the heap. A word on the stack that does is one that the
// struct leaves unset, and holds whatever was there before.
func (a *analysis) rustFormat(args []*value) (words []*value) {
	for _, arg := range args {
		for _, t := range arg.targets {
			for _, c := range a.cellsAt(t, a.extentOf(t)) {
				if t.object != a.stack || !slices.ContainsFunc(c.value.targets, func(t target) bool { return t.object.kind == heapObject }) {
					words = append(words, c.value, unknown) // so that no two are read as a pair
				}
			}
		}
	}
	return words
}

// isRustNumber reports whether a value is the function with which Rust formats a number or a bool.
func (g *gathering) isRustNumber(v *value) bool {
	f, ok := g.Slots[uint32(v.number)]
	return g.Language == symbols.Rust && v.isConstant() && ok && g.modelOf(f).Has("digits")
}

// isRustFormatter reports whether a value is a function that formats one of the tool's types, or a reference.
func (g *gathering) isRustFormatter(v *value) bool {
	f, ok := g.Slots[uint32(v.number)]
	return g.Language == symbols.Rust && !g.style.byTool && v.isConstant() && ok && g.hasCode(f) && strings.HasSuffix(g.Names[f], ">::fmt")
}

// takeWritten takes in what a method writes to the formatter that it is given.
func (g *gathering) takeWritten(method callback) {
	formatter := g.opaque(g.object(objectKey{callSite: g.here(), owner: target{base: int64(method.function)}}, heapObject), 0)
	for _, result := range append(g.callBack(method, formatter), formatter) {
		g.takeValue(result, nil)
	}
}

// literalsAt returns the constant strings that a pointer may be the start of, and whether
// it can be nothing else. length is the next argument, which matters in Go and Rust.
func (a *analysis) literalsAt(pointer, length *value) (found []string, only bool) {
	const longest = 1 << 10
	only = len(pointer.targets) > 0
	hasLength := a.Language != symbols.C && len(pointer.targets) == 1 && length.isConstant() && 0 < length.number && length.number < longest
	for _, t := range pointer.targets {
		s := a.StringAt(uint64(t.base + t.offset))
		switch {
		case t.object != a.statics || t.stride != 0 || t.base >= a.firstWritable:
			only = false
		case hasLength:
			found = append(found, string(a.Image.Bytes(uint64(t.base+t.offset), uint64(length.number))))
		case s != nil:
			found = append(found, s.Value)
		default:
			only = false
		}
	}
	return found, only
}
