package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A gathering is all that a library function can get at from its arguments.
type gathering struct {
	*analysis
	style style

	content   inputSet
	pieces    []string
	variables []target
	callbacks []callback

	seen map[visit]bool
}

type visit struct {
	target
	as symbols.GoType
}

func (a *analysis) gather(s style, words ...*value) *gathering {
	g := &gathering{analysis: a, style: s, seen: map[visit]bool{}}
	var list cells
	for i, word := range words {
		list = append(list, cell{place: exactly(int64(i*a.Word()), int64(a.Word())), value: word})
	}
	g.takeCells(list, target{})
	return g
}

// takeCells takes in the cells of a variable, or the words of an argument list.
func (g *gathering) takeCells(list cells, holder target) {
	word := int64(g.Word())
	done := make([]bool, len(list))
	for i, c := range list {
		next := c.place
		next.start, next.end = next.start+word, min(endless, next.end+word)
		j := slices.IndexFunc(list[i:min(i+4, len(list))], func(d cell) bool { return d.start == next.start && d.stride == c.stride })
		var following *value
		if j > 0 && c.size == word {
			following = list[i+j].value
		}
		switch {
		case done[i]:
		case following != nil && g.Go != nil && g.isTypeWord(c.value):
			g.interfaceValue(c.value, following, true)
			done[i+j] = true
		case following != nil && g.isRustNumber(following):
			g.content |= g.load(c.value, word).content
		case holder.object != nil:
			g.takeValue(c.value, pointerTo(target{holder.object, holder.base, c.start - holder.base, c.stride}))
		default:
			g.takeValue(c.value, nil)
		}
	}
}

// takeValue takes in a value and all that it leads to. Holder points to where it was found.
func (g *gathering) takeValue(v, holder *value) {
	g.content |= v.content
	g.spend(len(v.targets))
	for _, t := range v.targets {
		if t.object == g.code {
			if f := uint32(t.base); g.Own[f] {
				g.callbacks = append(g.callbacks, callback{function: f, closure: holder})
			} else if g.modelOf(f).Has("variable") {
				g.content |= g.inputNamed(Environment, "")
			}
			continue
		}
		whole := target{object: t.object, base: t.base}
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
	if t.object == g.statics {
		if s := g.StringAt(uint64(t.base)); s != nil {
			if g.pieces = append(g.pieces, s.Value); t.base < g.firstWritable {
				return
			}
		}
		if g.isTypeWord(pointerTo(t)) {
			g.methodsIn(t, nil)
			return
		}
	}
	content := g.cellsAt(t, g.extentOf(t))
	if g.isOwnClosure(t, content) { // which a library can call, and not look into
		g.takeCells(content[:1], t)
		return
	}
	g.variables, g.pieces = append(g.variables, t), append(g.pieces, t.object.pieces...)
	g.spend(len(t.object.pieces))
	g.takeCells(content, t)
	g.takeValue(pointerTo(t.object.wrapped...), nil)
	for _, p := range []part{keys, elements} {
		if g.Go != nil && g.hasParts(t) {
			g.takeValue(g.partOf(pointerTo(t), p), nil)
		}
	}
}

func (a *analysis) isOwnClosure(t target, content cells) bool {
	if len(content) == 0 || content[0].start != t.base || content[0].stride != 0 || len(content[0].value.targets) != 1 {
		return false
	}
	code := content[0].value.targets[0]
	return code.object == a.code && a.Own[code.base]
}

// rustFormat returns the words of a core::fmt::Arguments that lead to its
// pieces and values. The others may hold whatever was in its place before.
func (a *analysis) rustFormat(inputs []*value) (words []*value) {
	for _, input := range inputs {
		for _, t := range input.targets {
			for _, c := range a.cellsAt(t, a.extentOf(t)) {
				if t.object != a.stack || !slices.ContainsFunc(c.value.targets, func(t target) bool { return t.object.kind == heapObject }) {
					words = append(words, c.value, unknown)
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

// literalsAt returns the strings that a pointer may be the start of, and whether it can be nothing else.
func (a *analysis) literalsAt(pointer, length *value) (found []string, only bool) {
	only = len(pointer.targets) > 0
	for _, t := range pointer.targets {
		s := a.StringAt(uint64(t.base + t.offset))
		switch {
		case t.object != a.statics || t.stride != 0 || t.base >= a.firstWritable:
			only = false
		case a.Language != symbols.C && length.isConstant() && len(pointer.targets) == 1 && 0 < length.number && length.number < 1<<10:
			found = append(found, string(a.Image.Bytes(uint64(t.base+t.offset), uint64(length.number))))
		case s != nil:
			found = append(found, s.Value)
		default:
			only = false
		}
	}
	return found, only
}
