package flow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A style says how some code reads a value that it gets in a Go interface. Reading by
// type leaves out what a library never prints, such as a field that JSON skips.
type style struct {
	// methods are tried in order. If a type has one, the library uses its result in place of the value.
	// outer are tried before them, on the value itself but not on its fields.
	methods, outer []string
	// json skips the fields that encoding/json does, and finds the methods of a pointer to a field.
	json bool
	// byTool is for the tool's own code, which can assert a type, and can read at any later time.
	byTool bool
	// captured also reads what a closure of the tool's has captured.
	captured bool
}

var (
	// plainly is the style of a library function that asks no method.
	plainly = style{}
	// openly is that of the tool's own code, and wholly that of a closure's own code.
	openly = style{byTool: true}
	wholly = style{byTool: true, captured: true}

	asText     = style{methods: []string{"Format", "Error", "String"}}
	asGoSyntax = style{methods: []string{"Format", "GoString"}}
	asNumber   = style{methods: []string{"Format"}}
	asJSON     = style{methods: []string{"MarshalJSON", "MarshalText"}, json: true}
	asTextLog  = style{methods: asText.methods, outer: []string{"LogValue", "MarshalText"}}
	asJSONLog  = style{methods: asJSON.methods, outer: []string{"LogValue", "MarshalJSON", "Error"}, json: true}
)

// gatherFor walks what a library function reads, in the way that it does.
func (a *analysis) gatherFor(c *modelCall) *gathering {
	args := a.mixedArgs(c)
	switch {
	case c.Has("redacts"):
		return a.gatherAllButPassword(c)
	case c.Has("replacements"):
		const word, pair = symbols.Word, 4 * symbols.Word
		pairs := a.load(a.offset(c.arg(0), int64(c.Index("replacements"))*word), word)
		return a.gather(plainly, a.load(a.add(pairs, &value{number: pair / 2, stride: pair}), word), c.arg(1))
	case c.Has("fills"):
		g := a.gather(plainly, args...)
		g.content = a.gather(plainly, args[:min(len(args), c.Index("into"))]...).content
		return g
	case c.Has("verbs"):
		return a.gatherByVerbs(args, c.Index("verbs"))
	case c.Has("formats"):
		return a.gather(asText, args...)
	case c.Has("marshals"):
		return a.gather(asJSON, args...)
	case c.Has("logs"): // the linker keeps only the handlers that the tool makes
		g := a.gather(plainly)
		if a.logsJSON {
			g.absorb(a.gather(asJSONLog, args...))
		}
		if !a.logsJSON || a.logsText {
			g.absorb(a.gather(asTextLog, args...))
		}
		return g
	}
	return a.gather(plainly, args...)
}

func (g *gathering) absorb(other *gathering) {
	g.content |= other.content
	g.pieces, g.variables = append(g.pieces, other.pieces...), append(g.variables, other.variables...)
	g.callbacks = append(g.callbacks, other.callbacks...)
}

var verbPattern = regexp.MustCompile(`%[-+# 0-9.]*.`)

// gatherByVerbs reads each operand of a function like Printf as its verb says. args[at] is the format.
func (a *analysis) gatherByVerbs(args []*value, at int) *gathering {
	const word = symbols.Word
	if len(args) < at+4 {
		return a.gather(asText, args...)
	}
	operands, count := args[at+2], args[at+3]
	formats, only := a.literalsAt(args[at], args[at+1])
	verbs := slices.DeleteFunc(verbPattern.FindAllString(strings.Join(formats, ""), -1), func(verb string) bool { return strings.HasSuffix(verb[1:], "%") })
	isIndexed := func(verb string) bool { return strings.ContainsAny(verb, "*[") }
	if !only || len(formats) != 1 || !count.isConstant() || count.number != int64(len(verbs)) || slices.ContainsFunc(verbs, isIndexed) {
		return a.gather(asText, args...)
	}
	g := a.gather(asText, args[:at+2]...)
	for i, verb := range verbs {
		s := asNumber
		switch letter := verb[len(verb)-1:]; {
		case letter == "T":
			continue
		case letter == "v" && strings.Contains(verb, "#"):
			s = asGoSyntax
		case strings.Contains("vsqxXw", letter):
			s = asText
		}
		operand := a.offset(operands, int64(i)*2*word)
		g.absorb(a.gather(s, a.load(operand, word), a.load(a.offset(operand, word), word)))
	}
	return g
}

// gatherAllButPassword reads a struct in which one word points to a name and a password, as in a url.URL.
func (a *analysis) gatherAllButPassword(c *modelCall) *gathering {
	const word = symbols.Word
	field := a.offset(c.arg(0), int64(c.Index("redacts"))*word)
	g := a.gather(plainly, a.load(a.load(field, word), word))
	for _, t := range field.targets {
		for _, held := range a.cellsAt(t, a.extentOf(t)) {
			if t.stride != 0 || held.place != a.placeOf(t, word) {
				g.takeValue(held.value, nil)
			}
		}
		g.takeValue(pointerTo(t.object.wrapped...), nil)
	}
	return g
}
