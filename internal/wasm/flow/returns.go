package flow

import "slices"

func kindOfResult(c *call) objectKind {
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
func (a *analysis) shapeResults(c *call, pointer *value, data labels) []*value {
	number := unknown
	if c.Has("number") || c.guessed {
		number = unknown.tainted(data)
	} else if !c.Has("fact") && !slices.Contains(c.results, true) {
		for _, arg := range c.args {
			number = number.tainted(arg.data)
		}
	}
	switch {
	case c.Has("fact"):
		return nil
	case !a.onStack(c.signature):
		return []*value{pointer.tainted(number.data)}
	case c.guessed:
		return slices.Repeat([]*value{pointer}, len(c.results))
	}
	results := make([]*value, len(c.results))
	hasError := len(results) > 2 && c.results[len(results)-1] && c.results[len(results)-2] && !c.Has("quotes")
	for i, isPointer := range c.results {
		switch {
		case hasError && i >= len(results)-2:
			results[i] = unknown
		case isPointer && i == 0 && c.Has("cut"):
			results[i] = a.nameBefore(c, data)
		case isPointer && c.Has("number"):
			results[i] = pointer.tainted(number.data)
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
func (a *analysis) nameBefore(c *call, data labels) *value {
	if separators, _ := a.literals(c.argFor("cut"), c.arg(c.Index("cut")+1)); slices.Equal(separators, []string{"="}) {
		data &^= a.labelled[sourceKey{kind: Environment}]
	}
	return a.opaque(a.object(objectKey{callContext: a.node.callContext, site: a.site, part: keys}, heapObject), data)
}
