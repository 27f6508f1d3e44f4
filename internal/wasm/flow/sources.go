package flow

import (
	"os"
	"slices"
	"strings"
	"unicode"
)

// A sourceKey has a name if that is all there is to the source, and otherwise a place in the code.
type sourceKey struct {
	kind        InputKind
	name        string
	callContext *callContext
	site        int
}

// label returns the one for a source, and the source to describe.
func (a *analysis) label(key sourceKey) (labels, *Input) {
	const most = 64
	label, known := a.labelled[key]
	if !known {
		if len(a.result.Inputs) == most {
			panic(giveUp("it reads more than 64 inputs"))
		}
		label = 1 << len(a.result.Inputs)
		a.labelled[key] = label
		a.result.Inputs = append(a.result.Inputs, &Input{Kind: key.kind, Name: key.name, Site: a.ownSite()})
		switch key.kind {
		case Variable, Environment, File:
			a.content |= label
		case Argument, Flag, Stdin:
			a.requests |= label
		}
	}
	a.noteUse(label)
	return label, a.sourcesOf(label)[0]
}

func (a *analysis) noteUse(set labels) {
	if set&^a.used != 0 && (a.Go == nil || a.Own[a.node.callContext.function]) {
		a.used |= set
		for _, source := range a.sourcesOf(set) {
			source.Own = true
		}
	}
}

func (a *analysis) sourcesOf(set labels) (sources []*Input) {
	for i, source := range a.result.Inputs {
		if set>>i&1 != 0 {
			sources = append(sources, source)
		}
	}
	return sources
}

func (a *analysis) labelOf(kind InputKind, name string) labels {
	label, _ := a.label(sourceKey{kind: kind, name: name})
	return label
}

// applySource returns the data that a call has in hand: what it was given, and what it reads.
func (a *analysis) applySource(c *call, g *gathering) labels {
	switch {
	case c.Has("variable"):
		g.pieces = nil
		return g.data&a.content | a.named(Variable, c, "variable")
	case c.Has("expands"):
		return a.expand(c, g.data)
	case c.Has("home"):
		return a.labelOf(Variable, "HOME")
	case c.Has("environment"):
		return a.labelOf(Environment, "")
	case c.Has("arguments"):
		return a.labelOf(Argument, "")
	case c.Has("stdin") && !a.isMadeByTool(c.argFor("stdin")):
		return a.labelOf(Stdin, "")
	case c.Has("stdio"):
		if c.arg(0).number == 0 {
			return a.labelOf(Stdin, "")
		}
		a.allocate(heapObject).sink = Output
	case c.Has("socket") && !slices.Contains(a.result.Sockets, a.ownSite()):
		a.result.Sockets = append(a.result.Sockets, a.ownSite())
	case c.Has("clock"):
		return a.labelOf(Clock, "") | a.load(pointerTo(target{object: a.clock}), 1).data
	case c.Has("sleep"):
		a.store(pointerTo(target{object: a.clock}), 1, unknown.tainted(g.data&a.content))
	case c.Has("date"):
		a.noteDate(c)
	case c.Has("flag"):
		g.pieces = nil
		return a.defineFlag(c)
	case c.Has("options"):
		specifications, _ := a.literals(c.argFor("options"), unknown)
		for _, letter := range strings.Join(specifications, "") {
			if unicode.IsLetter(letter) {
				a.labelOf(Flag, string(letter))
			}
		}
	case c.Has("path"):
		return a.openPath(c)
	}
	return g.data
}

// expand narrows the whole environment to the variables that a literal template names.
func (a *analysis) expand(c *call, data labels) labels {
	templates, only := a.literals(c.arg(0), c.arg(1))
	if c.Has("environment") {
		data |= a.labelOf(Environment, "")
	}
	if all := a.labelled[sourceKey{kind: Environment}]; only && data&all != 0 {
		data &^= all
		for _, template := range templates {
			os.Expand(template, func(name string) string {
				data |= a.labelOf(Variable, name)
				return ""
			})
		}
	}
	return data
}

// named returns the labels for a variable or a file whose name is an argument.
func (a *analysis) named(kind InputKind, c *call, effect string) (set labels) {
	name := c.argFor(effect)
	literals, only := a.literals(name, c.arg(c.Index(effect)+1))
	if only {
		for _, literal := range literals {
			set |= a.labelOf(kind, literal)
		}
		return set
	}
	set, source := a.label(sourceKey{kind: kind, callContext: a.node.callContext, site: a.site})
	a.describe(source, a.gather(plainly, name))
	return set
}

func (a *analysis) describe(source *Input, name *gathering) {
	source.Pieces = slices.Compact(slices.Sorted(slices.Values(append(source.Pieces, name.pieces...))))
	source.Asked = source.Asked || name.data&a.requests != 0
}

func (a *analysis) openPath(c *call) labels {
	const writeBits = 3
	name := a.gather(plainly, c.argFor("path"))
	a.noteFlow(name.data|a.steering(), Path, c)
	mode := c.argFor("mode")
	writes := c.Has("writes") || c.Has("mode") && mode.isConstant() && mode.number&writeBits != 0

	key := calleeSite{a.node.callContext, a.site}
	if a.accesses[key] == nil {
		a.accesses[key] = &Access{Input: Input{Kind: File, Site: a.ownSite()}, Writes: writes}
		a.result.Accesses = append(a.result.Accesses, a.accesses[key])
	}
	a.describe(&a.accesses[key].Input, name)
	if c.Has("reads") && !writes {
		return a.named(File, c, "path")
	}
	return name.data
}

type calleeSite struct {
	callContext *callContext
	site        int
}

// defineFlag labels the variable that a flag sets. Its name is the first string among the arguments.
func (a *analysis) defineFlag(c *call) (label labels) {
	for i, arg := range c.args {
		if names, only := a.literals(arg, c.arg(i+1)); only && !a.isDescriptor(arg) {
			for _, name := range names {
				label |= a.labelOf(Flag, name)
			}
			if i > 1 { // after the set of flags, and the variable
				a.store(c.arg(i-1), int64(a.Word()), a.opaque(a.allocate(heapObject), label).tainted(label))
			}
			break
		}
	}
	return label
}
