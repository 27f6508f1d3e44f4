package flow

import "slices"

func kindOfResult(c *modelCall) objectKind {
	switch {
	case c.Has("methods"):
		return methodsObject
	case c.Has("stdio") && c.arg(0).number == 0:
		return inputObject
	}
	return heapObject
}

// shapeResults gives each word of the results its value. A number is a length,
// an index or a flag, and so no content, unless the model says so or a number went in.
func (a *analysis) shapeResults(c *modelCall, pointer *value, content inputSet) []*value {
	number := unknown
	if c.Has("number") || c.unknownCallee {
		number = unknown.carrying(content)
	} else if !c.Has("fact") && !slices.Contains(c.resultPointers, true) {
		for _, arg := range c.args {
			number = number.carrying(arg.content)
		}
	}
	switch {
	case c.Has("fact"):
		return nil
	case !a.onStack(c.signature):
		return []*value{pointer.carrying(number.content)}
	case c.unknownCallee:
		return slices.Repeat([]*value{pointer}, len(c.resultPointers))
	}
	results := make([]*value, len(c.resultPointers))
	hasError := len(results) > 2 && c.resultPointers[len(results)-1] && c.resultPointers[len(results)-2] && !c.Has("quotes")
	for i, isPointer := range c.resultPointers {
		switch {
		case hasError && i >= len(results)-2:
			results[i] = unknown
		case isPointer && i == 0 && c.Has("cut"):
			results[i] = a.nameBefore(c, content)
		case isPointer && c.Has("number"):
			results[i] = pointer.carrying(number.content)
		case isPointer:
			results[i] = pointer
		case i == 0 || c.Has("numbers"):
			results[i] = number
		default:
			results[i] = unknown
		}
	}
	return results
}

// nameBefore returns what comes before a separator. In an entry of the environment, before "=" there is only the name.
func (a *analysis) nameBefore(c *modelCall, content inputSet) *value {
	if separators, _ := a.literalsAt(c.argFor("cut"), c.arg(c.Index("cut")+1)); slices.Equal(separators, []string{"="}) {
		content &^= a.inputBits[inputKey{kind: Environment}]
	}
	return a.opaque(a.object(objectKey{callContext: a.node.context, site: a.site, part: keys}, heapObject), content)
}
