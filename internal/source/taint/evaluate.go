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
