package flow

import (
	"os"
	"slices"
	"strings"
	"unicode"
)

// An inputKey tells inputs apart by name or, if the name is computed, by the call that reads them.
type inputKey struct {
	kind InputKind
	name string
	callSite
}

// input returns the bit of an input, which it adds to the result when first read.
func (a *analysis) input(key inputKey) inputSet {
	const most = 62 // which leaves the bits for fromOutside and fromUser
	switch {
	case a.outside == nil || key.kind.couldBeSecret():
	case key.kind == Clock:
		return 0
	default:
		return fromUser
	}
	bit, known := a.inputBits[key]
	if !known {
		if len(a.result.Inputs) == most {
			panic(giveUp("it reads more than 62 inputs"))
		}
		bit = 1 << len(a.result.Inputs)
		a.inputBits[key] = bit
		a.result.Inputs = append(a.result.Inputs, &Input{Kind: key.kind, Name: key.name, Site: a.ownSite()})
		switch key.kind {
		case Variable, Environment, File:
			a.secrets |= bit
		case Argument, Flag, Stdin:
			a.requests |= bit
		}
	}
	a.noteUse(bit)
	return bit
}

// noteUse marks inputs as the tool's own, unless it is Go's library that is setting them up.
func (a *analysis) noteUse(set inputSet) {
	if set&^a.used != 0 && (a.Go == nil || a.Own[a.context.function]) {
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
	return a.input(inputKey{kind: kind, name: name})
}

// applyReads returns the content that a call has in hand: what it was given, and the
// inputs that its model says it reads.
func (a *analysis) applyReads(c *modelCall, given inputSet) inputSet {
	switch {
	case c.Has("path"):
		return a.openPath(c)
	case a.isLeftToAnotherPass(c):
	case c.Has("variable"):
		return given&a.secrets | a.inputsNamedBy(Variable, c, "variable")
	case c.Has("expands"):
		return a.expand(c, given)
	case c.Has("home"):
		return a.inputNamed(Variable, "HOME")
	case c.Has("environment"):
		return a.inputNamed(Environment, "")
	case c.Has("arguments"):
		return a.inputNamed(Argument, "")
	case c.Has("stdin") && !isMadeByTool(c.argFor("stdin")), c.Has("stdio") && c.arg(0).number == 0:
		return a.inputNamed(Stdin, "")
	case c.Has("stdio"):
		a.allocate(heapObject).isOutput = true
	case c.Has("socket") && !slices.Contains(a.result.Sockets, a.ownSite()):
		a.result.Sockets = append(a.result.Sockets, a.ownSite())
	case c.Has("clock"):
		return a.inputNamed(Clock, "") | a.load(pointerTo(target{object: a.clock}), 1).content
	case c.Has("sleep") && a.outside != nil: // the outside can read the clock
		a.noteRoutes(given&a.secrets, Output, c)
	case c.Has("sleep"): // a later reading of the clock shows how long it was
		a.store(pointerTo(target{object: a.clock}), 1, unknown.carrying(given&a.secrets))
	case c.Has("date"):
		a.noteDate(c)
	case c.Has("flag"):
		return a.defineFlag(c, given&a.secrets)
	case c.Has("options"):
		specifications, _ := a.literalsAt(c.argFor("options"), unknown)
		for _, letter := range strings.Join(specifications, "") {
			if unicode.IsLetter(letter) {
				a.inputNamed(Flag, string(letter))
			}
		}
	}
	return given
}

// isLeftToAnotherPass reports whether a call is one of those that make its function a reader, and the focus is on another.
func (a *analysis) isLeftToAnotherPass(c *modelCall) bool {
	return a.outside != nil && c.isDirect && c.Has(sourceEffects...) && a.context.function != a.outside.reader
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

// inputsNamedBy returns the variables or the files that an argument may name. effect says
// which argument.
func (a *analysis) inputsNamedBy(kind InputKind, c *modelCall, effect string) (set inputSet) {
	name := c.argFor(effect)
	literals, only := a.literalsAt(name, c.arg(c.Index(effect)+1))
	if only {
		for _, literal := range literals {
			set |= a.inputNamed(kind, literal)
		}
		return set
	}
	set = a.input(inputKey{kind: kind, callSite: a.here()})
	a.describe(a.inputsIn(set)[0], a.gather(plainly, name))
	return set
}

// describe adds what is known of a computed name.
func (a *analysis) describe(input *Input, name *gathering) {
	input.Pieces = append(input.Pieces, name.pieces...)
	input.Asked = input.Asked || name.content&a.requests != 0
	if name.content&fromOutside != 0 {
		a.describeOutsideName(input, name)
	}
	input.Pieces = slices.Compact(slices.Sorted(slices.Values(input.Pieces)))
}

// openPath records a call that names a path, which is itself a way out for what is in the
// name. It returns the file's content if the call reads it, and otherwise the name's.
func (a *analysis) openPath(c *modelCall) inputSet {
	const writeBits = 3 // O_WRONLY and O_RDWR
	name := a.gather(plainly, c.argFor("path"))
	a.noteRoutes(name.content|a.steering(), Path, c)
	if a.isLeftToAnotherPass(c) {
		return name.content
	}
	mode := c.argFor("mode")
	writes := c.Has("writes") || c.Has("mode") && mode.isConstant() && mode.number&writeBits != 0

	key := a.here()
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

// defineFlag returns the content of a flag: its input, named by the first string among the arguments, and
// any secret that is its default. For the forms like StringVar it also stores that in the tool's variable.
func (a *analysis) defineFlag(c *modelCall, content inputSet) inputSet {
	for i, arg := range c.args {
		if names, only := a.literalsAt(arg, c.arg(i+1)); only && !a.isTypeWord(arg) {
			for _, name := range names {
				content |= a.inputNamed(Flag, name)
			}
			if i > 1 { // the FlagSet and the variable come before the name
				a.store(c.arg(i-1), int64(a.PointerSize), a.opaque(a.allocate(heapObject), content).carrying(content))
			}
			break
		}
	}
	return content
}
