package flow

import (
	"os"
	"slices"
	"strings"
	"unicode"
)

// A inputKey has a name if that is all there is to the source, and otherwise a place in the code.
type inputKey struct {
	kind        InputKind
	name        string
	callContext *callContext
	site        int
}

// input returns the one for a source, and the source to describe.
func (a *analysis) input(key inputKey) (inputSet, *Input) {
	const most = 64
	label, known := a.inputBits[key]
	if !known {
		if len(a.result.Inputs) == most {
			panic(giveUp("it reads more than 64 inputs"))
		}
		label = 1 << len(a.result.Inputs)
		a.inputBits[key] = label
		a.result.Inputs = append(a.result.Inputs, &Input{Kind: key.kind, Name: key.name, Site: a.ownSite()})
		switch key.kind {
		case Variable, Environment, File:
			a.secrets |= label
		case Argument, Flag, Stdin:
			a.requests |= label
		}
	}
	a.noteUse(label)
	return label, a.inputsIn(label)[0]
}

func (a *analysis) noteUse(set inputSet) {
	if set&^a.used != 0 && (a.Go == nil || a.Own[a.node.context.function]) {
		a.used |= set
		for _, input := range a.inputsIn(set) {
			input.Own = true
		}
	}
}

func (a *analysis) inputsIn(set inputSet) (inputs []*Input) {
	for i, input := range a.result.Inputs {
		if set>>i&1 != 0 {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

func (a *analysis) inputNamed(kind InputKind, name string) inputSet {
	label, _ := a.input(inputKey{kind: kind, name: name})
	return label
}

// applyReads returns the data that a call has in hand: what it was given, and what it reads.
func (a *analysis) applyReads(c *modelCall, g *gathering) inputSet {
	switch {
	case c.Has("variable"):
		g.pieces = nil
		return g.content&a.secrets | a.inputsNamedBy(Variable, c, "variable")
	case c.Has("expands"):
		return a.expand(c, g.content)
	case c.Has("home"):
		return a.inputNamed(Variable, "HOME")
	case c.Has("environment"):
		return a.inputNamed(Environment, "")
	case c.Has("arguments"):
		return a.inputNamed(Argument, "")
	case c.Has("stdin") && !a.isMadeByTool(c.argFor("stdin")):
		return a.inputNamed(Stdin, "")
	case c.Has("stdio"):
		if c.arg(0).number == 0 {
			return a.inputNamed(Stdin, "")
		}
		a.allocate(heapObject).sink = Output
	case c.Has("socket") && !slices.Contains(a.result.Sockets, a.ownSite()):
		a.result.Sockets = append(a.result.Sockets, a.ownSite())
	case c.Has("clock"):
		return a.inputNamed(Clock, "") | a.load(pointerTo(target{object: a.clock}), 1).content
	case c.Has("sleep"):
		a.store(pointerTo(target{object: a.clock}), 1, unknown.carrying(g.content&a.secrets))
	case c.Has("date"):
		a.noteDate(c)
	case c.Has("flag"):
		g.pieces = nil
		return a.defineFlag(c)
	case c.Has("options"):
		specifications, _ := a.literalsAt(c.argFor("options"), unknown)
		for _, letter := range strings.Join(specifications, "") {
			if unicode.IsLetter(letter) {
				a.inputNamed(Flag, string(letter))
			}
		}
	case c.Has("path"):
		return a.openPath(c)
	}
	return g.content
}

// expand narrows the whole environment to the variables that a literal template names.
func (a *analysis) expand(c *modelCall, content inputSet) inputSet {
	templates, only := a.literalsAt(c.arg(0), c.arg(1))
	if c.Has("environment") {
		content |= a.inputNamed(Environment, "")
	}
	if all := a.inputBits[inputKey{kind: Environment}]; only && content&all != 0 {
		content &^= all
		for _, template := range templates {
			os.Expand(template, func(name string) string {
				content |= a.inputNamed(Variable, name)
				return ""
			})
		}
	}
	return content
}

// inputsNamedBy returns the labels for a variable or a file whose name is an argument.
func (a *analysis) inputsNamedBy(kind InputKind, c *modelCall, effect string) (set inputSet) {
	name := c.argFor(effect)
	literals, only := a.literalsAt(name, c.arg(c.Index(effect)+1))
	if only {
		for _, literal := range literals {
			set |= a.inputNamed(kind, literal)
		}
		return set
	}
	set, input := a.input(inputKey{kind: kind, callContext: a.node.context, site: a.site})
	a.describe(input, a.gather(plainly, name))
	return set
}

func (a *analysis) describe(input *Input, name *gathering) {
	input.Pieces = slices.Compact(slices.Sorted(slices.Values(append(input.Pieces, name.pieces...))))
	input.Asked = input.Asked || name.content&a.requests != 0
}

func (a *analysis) openPath(c *modelCall) inputSet {
	const writeBits = 3
	name := a.gather(plainly, c.argFor("path"))
	a.noteRoutes(name.content|a.steering(), Path, c)
	mode := c.argFor("mode")
	writes := c.Has("writes") || c.Has("mode") && mode.isConstant() && mode.number&writeBits != 0

	key := calleeSite{a.node.context, a.site}
	if a.accesses[key] == nil {
		a.accesses[key] = &Access{Input: Input{Kind: File, Site: a.ownSite()}, Writes: writes}
		a.result.Accesses = append(a.result.Accesses, a.accesses[key])
	}
	a.describe(&a.accesses[key].Input, name)
	if c.Has("reads") && !writes {
		return a.inputsNamedBy(File, c, "path")
	}
	return name.content
}

type calleeSite struct {
	callContext *callContext
	site        int
}

// defineFlag labels the variable that a flag sets. Its name is the first string among the arguments.
func (a *analysis) defineFlag(c *modelCall) (label inputSet) {
	for i, arg := range c.args {
		if names, only := a.literalsAt(arg, c.arg(i+1)); only && !a.isTypeWord(arg) {
			for _, name := range names {
				label |= a.inputNamed(Flag, name)
			}
			if i > 1 { // after the set of flags, and the variable
				a.store(c.arg(i-1), int64(a.Word()), a.opaque(a.allocate(heapObject), label).carrying(label))
			}
			break
		}
	}
	return label
}
