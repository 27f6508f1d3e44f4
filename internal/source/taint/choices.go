package taint

import (
	"math"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

func (a *analysis) logical(n *tree.Node) value {
	left := a.evaluate(n.Kids[0])
	if n.Op == tree.Coalesce {
		return a.branch(a.operate("==", left, null).(*boolean), func(isNothing bool) value {
			if isNothing {
				return a.evaluate(n.Kids[1])
			}
			return orUndefined(keeping(left, isSomething))
		})
	}
	return a.branch(a.tested(left), func(isTrue bool) value {
		if isTrue == (n.Op == tree.Or) {
			return orUndefined(a.narrowed(left, isTrue))
		}
		return a.evaluate(n.Kids[1])
	})
}

// tested is like truth, for a value on which the program makes a choice.
func (a *analysis) tested(v value) *boolean {
	test := a.truth(v)
	if test.ifTrue != nil && test.ifTrue.one != nil && test.ifTrue.one.Host != "" && !a.frame.isModel {
		a.result.Heeded[test.ifTrue.one.Host] = true
	}
	return test
}

func (a *analysis) choice(n *tree.Node) value {
	f, test := a.frame, a.tested(a.evaluate(n.Kids[0]))
	taken := test
	if test.inSample != nil && n.Op == tree.Choice && isLiteral(n.Kids[1]) && isLiteral(n.Kids[2]) {
		taken = test.inSample // so that what is spelt stays known
	}
	return a.branch(taken, func(isTrue bool) value {
		told := f.told
		if !test.isCertain() {
			a.narrow(n.Kids[0], isTrue)
			// What is chosen by a piece of a secret spells that piece. Libraries only check such pieces.
			if f.isOwn {
				f.told = told.and(test.tells)
			}
		}
		arm := n.Kids[2]
		if isTrue {
			arm = n.Kids[1]
		}
		v := a.evaluate(arm)
		f.told = told
		if n.Op == tree.If {
			return undefined
		}
		return v
	})
}

func isLiteral(n *tree.Node) bool { return n.Op == tree.Text || n.Op == tree.Number }

// narrow leaves a variable only the options that agree with the outcome of a test.
func (a *analysis) narrow(test *tree.Node, isTrue bool) {
	switch {
	case test.Op == tree.Not:
		a.narrow(test.Kids[0], !isTrue)
	case test.Op == tree.And && isTrue, test.Op == tree.Or && !isTrue:
		a.narrow(test.Kids[0], isTrue)
		a.narrow(test.Kids[1], isTrue)
	case test.Op == tree.Name:
		a.narrowVariable(test.Name, func(v value) value { return keeping(v, func(o value) bool { return allows(a.truth(o), isTrue) }) })
	default:
		// A test such as typeof x === "string" is made again for each option. It must have no effect.
		name := soleVariable(test)
		if name == "" {
			return
		}
		a.narrowVariable(name, func(v value) value {
			c := a.frame.scope.find(name)
			defer func() { c.value = v }()
			return keeping(v, func(option value) bool {
				c.value = option
				return allows(a.truth(a.evaluate(test)), isTrue)
			})
		})
	}
}

func allows(test *boolean, isTrue bool) bool {
	return isTrue && test.canBeTrue || !isTrue && test.canBeFalse
}

func (a *analysis) narrowVariable(name string, narrow func(value) value) {
	const most = 16
	c := a.frame.scope.find(name)
	if c == nil {
		return
	}
	if several, isEither := c.value.(*either); isEither && len(several.options) <= most {
		if left := narrow(several); left != nil {
			a.set(c, left)
		}
	}
}

// soleVariable returns the variable whose type, class or identity a test asks for, or "".
func soleVariable(test *tree.Node) string {
	isConstant := func(n *tree.Node) bool { return n.Op == tree.Text || n.Op == tree.Null || n.Op == tree.Undefined }
	if test.Op == tree.Binary && isConstant(test.Kids[1]) {
		test = test.Kids[0]
		if test.Op == tree.Name {
			return test.Name
		}
	}
	if test.Op != tree.Call || len(test.Kids) < 2 || test.Kids[1].Op != tree.Name {
		return ""
	}
	switch test.Kids[0].Name {
	case "_typeOf", "_isInstance", "isinstance", "isArray":
		return test.Kids[1].Name
	}
	return ""
}

// truth returns whether a value counts as true.
func (a *analysis) truth(v value) *boolean {
	switch v := v.(type) {
	case *boolean:
		return v
	case number:
		if v.taint.secrets() != 0 {
			return telling(v.taint, booleanOf(v.is != 0))
		}
		return booleanOf(v.is != 0 && !math.IsNaN(v.is))
	case *text:
		if v.is == hole {
			return testOf(v.all.decider(), IsSet, nil)
		}
		return booleanOf(v.is != "")
	case *unknown:
		if v.isNumber && v.taint.secrets() != 0 {
			return telling(v.taint, nil)
		}
		if from := v.taint.decider(); from != nil && from.period != 0 {
			return testOf(from, Is, number{}).not()
		}
		return testOf(v.taint.decider(), IsSet, nil)
	case *either:
		return mapped(v, func(option value) value { return a.truth(option) }).(*boolean)
	case *object:
		if a.isPython && (v.items != nil || v.role == dictRole) {
			return a.truth(a.length(v))
		}
		return yes
	}
	return no
}

// telling is the outcome of a test of a piece of a secret.
func telling(t *taint, inSample *boolean) *boolean {
	return &boolean{canBeTrue: true, canBeFalse: true, tells: &taint{sources: t.secrets(), altered: t.secrets()}, inSample: inSample}
}

// narrowed returns the options of a value that a test of its truth leaves, or nil.
func (a *analysis) narrowed(v value, isTrue bool) value {
	if b, isBoolean := v.(*boolean); isBoolean {
		return &boolean{canBeTrue: isTrue, canBeFalse: !isTrue, ifTrue: b.ifTrue, ifFalse: b.ifFalse}
	}
	left := keeping(v, func(option value) bool { return allows(a.truth(option), isTrue) })
	if isTrue || left == nil {
		return left
	}
	return mapped(left, func(option value) value {
		switch option.(type) {
		case *text:
			return textOf("")
		case *unknown:
			return undefined
		case *boolean:
			return no
		}
		return option
	})
}
