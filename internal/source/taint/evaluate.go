package taint

import "github.com/sandboxscan/sandboxscan/internal/source/tree"

// evaluate returns the value of a node, which means nothing if the path has ended.
func (a *analysis) evaluate(n *tree.Node) value {
	a.steps++
	if a.isSpent() {
		a.isLive = false
	}
	if !a.isLive {
		return undefined
	}
	if n.At == 0 {
		return a.expression(n)
	}
	f := a.frame
	f.at = n.At
	v := a.expression(n)
	f.at = n.At
	return a.passing(v)
}

func (a *analysis) expression(n *tree.Node) value {
	kids := n.Kids
	switch n.Op {
	case tree.Name:
		return current(a.variable(n.Name))
	case tree.Text:
		if len(a.start.Watched) > 0 && a.start.Watched[n.Name] {
			return textOf(n.Name).marked(&taint{sources: a.sources.bitOf(Source{FromText, n.Name})})
		}
		return textOf(n.Name).marked(a.frame.told)
	case tree.Number:
		return number{is: n.Number, taint: a.frame.told}
	case tree.Boolean:
		return booleanOf(n.Number != 0)
	case tree.Undefined:
		return undefined
	case tree.Null:
		return null
	case tree.Builtin:
		return a.builtin(n.Name)
	case tree.Get:
		return current(a.get(a.evaluate(kids[0]), n.Name))
	case tree.Index:
		return a.index(a.evaluate(kids[0]), a.evaluate(kids[1]))
	case tree.Call, tree.New:
		return a.callNode(n, false)
	case tree.Await:
		if kids[0].Op == tree.Call {
			return a.await(a.callNode(kids[0], true))
		}
		return a.await(a.evaluate(kids[0]))
	case tree.Template:
		whole := value(textOf(""))
		for _, kid := range kids {
			whole = a.operate("+", whole, a.toText(a.evaluate(kid)))
		}
		return whole
	case tree.Array:
		return a.newList(a.items(kids))
	case tree.Object:
		return a.objectLiteral(n)
	case tree.Function:
		return a.closure(n)
	case tree.Class:
		return a.class(n)
	case tree.Assign, tree.Declare:
		v := a.evaluate(kids[1])
		a.assign(kids[0], v, n.Op == tree.Declare)
		return v
	case tree.Delete:
		a.assign(kids[0], absent, false)
		return yes
	case tree.Binary:
		return a.operate(n.Name, a.evaluate(kids[0]), a.evaluate(kids[1]))
	case tree.Not:
		return a.truth(a.evaluate(kids[0])).not()
	case tree.And, tree.Or, tree.Coalesce:
		return a.logical(n)
	case tree.Choice, tree.If:
		return a.choice(n)
	case tree.Yield:
		// Compilers turn await into yield, and what comes back is then what was waited for.
		yielded := a.iterate(a.evaluate(kids[0]))
		a.yield(yielded)
		return a.await(orUndefined(yielded.anyItem()))
	}
	return a.statement(n)
}

func (a *analysis) items(nodes []*tree.Node) *list {
	l := &list{items: make([]value, 0, len(nodes))}
	for _, n := range nodes {
		if n.Op == tree.Spread {
			l.addAll(a.iterate(a.evaluate(n.Kids[0])))
		} else {
			l.add(a.evaluate(n))
		}
	}
	return l
}

func (a *analysis) objectLiteral(n *tree.Node) *object {
	o := a.newRecord()
	for _, kid := range n.Kids {
		if kid.Op == tree.Spread {
			a.copyFields(o, a.evaluate(kid.Kids[0]))
		} else {
			a.put(o, a.evaluate(kid.Kids[0]), a.evaluate(kid.Kids[1]))
		}
	}
	if o.own("inputSchema") != nil {
		a.frame.at = n.At
		a.noteTool(o.own("name"), o.own("description"))
	}
	return o
}

// newRecord returns an empty object of JavaScript, or an empty dict.
func (a *analysis) newRecord() *object {
	o := a.newObject()
	if a.isPython {
		o.role = dictRole
	}
	return o
}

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
		a.narrowVariable(test.Name, func(v value) value { return keeping(v, func(o value) bool { return a.allows(a.truth(o), isTrue) }) })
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
				return a.allows(a.truth(a.evaluate(test)), isTrue)
			})
		})
	}
}

func (a *analysis) allows(test *boolean, isTrue bool) bool {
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
