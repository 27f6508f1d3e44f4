package javascript

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// builtins are the names that stand for something in the models.
var builtins = map[string]string{importName: "_import", keepName: "_keep", metaName: "_meta"}

// expression gives undefined for nil.
func (t *translator) expression(expression ast.Expression) *tree.Node {
	if expression == nil {
		return t.node(tree.Undefined)
	}
	outer, ok := t.enter(t.at)
	defer t.leave(outer)
	if !ok {
		return t.node(tree.Undefined)
	}
	switch e := expression.(type) {
	case *ast.Identifier:
		t.at = e.Idx
		return t.identifier(e.Name.String())
	case *ast.ThisExpression:
		return t.name("this")
	case *ast.SuperExpression:
		return t.parent()
	case *ast.DotExpression:
		t.at = e.Identifier.Idx
		return t.named(tree.Get, e.Identifier.Name.String(), t.expression(e.Left))
	case *ast.PrivateDotExpression:
		t.at = e.Identifier.Idx
		return t.named(tree.Get, "#"+e.Identifier.Name.String(), t.expression(e.Left))
	case *ast.BracketExpression:
		t.at = e.LeftBracket
		return t.node(tree.Index, t.expression(e.Left), t.expression(e.Member))
	case *ast.OptionalChain: // a field of nothing is nothing anyway
		return t.expression(e.Expression)
	case *ast.Optional:
		return t.expression(e.Expression)
	case *ast.CallExpression:
		return t.call(e)
	case *ast.NewExpression:
		t.at = e.New
		return t.node(tree.New, slices.Insert(t.expressions(e.ArgumentList), 0, t.expression(e.Callee))...)
	case *ast.FunctionLiteral:
		return t.functionExpression(e)
	case *ast.ArrowFunctionLiteral:
		t.at = e.Start
		return t.arrow(e)
	case *ast.ClassLiteral:
		t.at = e.Class
		return t.class(e)
	case *ast.AssignExpression:
		return t.assignment(e)
	case *ast.BinaryExpression:
		return t.binary(e.Operator, t.expression(e.Left), t.expression(e.Right))
	case *ast.UnaryExpression:
		return t.unary(e)
	case *ast.ConditionalExpression:
		return t.node(tree.Choice, t.expression(e.Test), t.expression(e.Consequent), t.expression(e.Alternate))
	case *ast.SequenceExpression:
		return t.node(tree.Sequence, t.expressions(e.Sequence)...)
	case *ast.SpreadElement:
		return t.node(tree.Spread, t.expression(e.Expression))
	case *ast.AwaitExpression:
		return t.node(tree.Await, t.expression(e.Argument))
	case *ast.YieldExpression:
		if e.Delegate {
			return t.node(tree.Yield, t.expression(e.Argument))
		}
		return t.node(tree.Yield, t.node(tree.Array, t.expression(e.Argument)))
	}
	return t.literal(expression)
}

func (t *translator) expressions(list []ast.Expression) []*tree.Node {
	nodes := make([]*tree.Node, len(list), len(list)+1)
	for i, e := range list {
		nodes[i] = t.expression(e)
	}
	return nodes
}

func (t *translator) identifier(name string) *tree.Node {
	t.usesArguments = t.usesArguments || name == "arguments"
	switch {
	case name == "undefined":
		return t.node(tree.Undefined)
	case builtins[name] != "":
		return t.named(tree.Builtin, builtins[name])
	}
	return t.name(name)
}

func (t *translator) literal(expression ast.Expression) *tree.Node {
	t.at = expression.Idx0()
	switch e := expression.(type) {
	case *ast.StringLiteral:
		return t.named(tree.Text, e.Value.String())
	case *ast.NullLiteral:
		return t.node(tree.Null)
	case *ast.BooleanLiteral:
		if e.Value {
			return t.numbered(tree.Boolean, 1)
		}
		return t.node(tree.Boolean)
	case *ast.NumberLiteral:
		switch number := e.Value.(type) {
		case int64:
			return t.numbered(tree.Number, float64(number))
		case float64:
			return t.numbered(tree.Number, number)
		}
	case *ast.RegExpLiteral:
		return t.builtin("_regexp", t.named(tree.Text, e.Pattern), t.named(tree.Text, e.Flags))
	case *ast.TemplateLiteral:
		return t.template(e)
	case *ast.ArrayLiteral:
		return t.node(tree.Array, t.expressions(e.Value)...)
	case *ast.ObjectLiteral:
		return t.object(e.Value, t.expression)
	case *ast.PrivateIdentifier:
		return t.named(tree.Text, "#"+e.Name.String())
	}
	return t.builtin("_unknown")
}

func (t *translator) template(e *ast.TemplateLiteral) *tree.Node {
	texts, values, whole := t.node(tree.Array), t.expressions(e.Expressions), t.node(tree.Template)
	for i, element := range e.Elements {
		texts.Kids = append(texts.Kids, t.named(tree.Text, element.Parsed.String()))
		whole.Kids = append(append(whole.Kids, texts.Kids[i]), values[i:min(i+1, len(values))]...)
	}
	if e.Tag == nil {
		return whole
	}
	return t.node(tree.Call, append([]*tree.Node{t.expression(e.Tag), texts}, values...)...)
}

func (t *translator) key(key ast.Expression, isComputed bool) *tree.Node {
	if name, isName := key.(*ast.Identifier); isName && !isComputed {
		return t.named(tree.Text, name.Name.String())
	}
	return t.expression(key)
}

// object is for a literal and for a pattern, which differ in what their values are.
func (t *translator) object(properties []ast.Property, value func(ast.Expression) *tree.Node) *tree.Node {
	object := t.node(tree.Object)
	for _, property := range properties {
		switch p := property.(type) {
		case *ast.PropertyShort:
			name := p.Name.Name.String()
			object.Kids = append(object.Kids, t.node(tree.Field, t.named(tree.Text, name), t.withDefault(t.identifier(name), p.Initializer)))
		case *ast.PropertyKeyed:
			key := t.key(p.Key, p.Computed)
			object.Kids = append(object.Kids, t.node(tree.Field, key, t.ofKind(p.Kind, called(key.Name, value(p.Value)))))
		case *ast.SpreadElement:
			object.Kids = append(object.Kids, t.expression(p))
		}
	}
	return object
}

// target translates what is assigned to.
func (t *translator) target(expression ast.Expression) *tree.Node {
	withRest := func(pattern *tree.Node, rest ast.Expression) *tree.Node {
		if rest != nil {
			pattern.Kids = append(pattern.Kids, t.node(tree.Spread, t.target(rest)))
		}
		return pattern
	}
	switch e := expression.(type) {
	case *ast.ArrayPattern:
		pattern := t.node(tree.Array)
		for _, element := range e.Elements {
			pattern.Kids = append(pattern.Kids, t.target(element))
		}
		return withRest(pattern, e.Rest)
	case *ast.ObjectPattern:
		t.at = e.LeftBrace
		return withRest(t.object(e.Properties, t.target), e.Rest)
	case *ast.AssignExpression:
		return t.withDefault(t.target(e.Left), e.Right)
	}
	return t.expression(expression)
}

func (t *translator) withDefault(target *tree.Node, value ast.Expression) *tree.Node {
	if value == nil {
		return target
	}
	return t.node(tree.Default, target, t.expression(value))
}

func (t *translator) call(e *ast.CallExpression) *tree.Node {
	t.at = e.LeftParenthesis
	arguments := t.expressions(e.ArgumentList)
	if _, isParent := e.Callee.(*ast.SuperExpression); isParent {
		return t.callParent(t.node(tree.Array, arguments...))
	}
	callee := t.expression(e.Callee)
	if callee.Op == tree.Get || callee.Op == tree.Name {
		t.at = file.Idx(callee.At)
	}
	if dot, isDot := e.Callee.(*ast.DotExpression); isDot {
		if _, isParent := dot.Left.(*ast.SuperExpression); isParent {
			return t.builtin("_apply", callee, t.name("this"), t.node(tree.Array, arguments...))
		}
	}
	call := t.node(tree.Call, slices.Insert(arguments, 0, callee)...)
	_, isOptional := e.Callee.(*ast.Optional)
	call.Traits = traitIf(isOptional, tree.Optional)
	return call
}

func (t *translator) assignment(e *ast.AssignExpression) *tree.Node {
	target := t.target(e.Left)
	t.at = file.Idx(target.At)
	value := called(target.Name, t.expression(e.Right))
	switch e.Operator {
	case token.ASSIGN:
		return t.node(tree.Assign, target, value)
	case token.LOGICAL_AND, token.LOGICAL_OR, token.COALESCE:
		return t.binary(e.Operator, target, t.node(tree.Assign, target, value))
	}
	return t.node(tree.Assign, target, t.binary(e.Operator, target, value))
}

func (t *translator) binary(operator token.Token, left, right *tree.Node) *tree.Node {
	t.at = file.Idx(left.At)
	switch operator {
	case token.LOGICAL_AND:
		return t.node(tree.And, left, right)
	case token.LOGICAL_OR:
		return t.node(tree.Or, left, right)
	case token.COALESCE:
		return t.node(tree.Coalesce, left, right)
	case token.IN:
		return t.builtin("_has", right, left)
	case token.INSTANCEOF:
		return t.builtin("_isInstance", left, t.named(tree.Get, "prototype", right))
	}
	return t.named(tree.Binary, operator.String(), left, right)
}

func (t *translator) unary(e *ast.UnaryExpression) *tree.Node {
	operand := t.expression(e.Operand)
	t.at = file.Idx(operand.At)
	zero, one := t.node(tree.Number), t.numbered(tree.Number, 1)
	switch e.Operator {
	case token.NOT:
		return t.node(tree.Not, operand)
	case token.VOID:
		return t.node(tree.Sequence, operand, t.node(tree.Undefined))
	case token.TYPEOF:
		return t.builtin("_typeOf", operand)
	case token.DELETE:
		return t.node(tree.Delete, operand)
	case token.PLUS:
		return t.named(tree.Binary, "-", operand, zero)
	case token.MINUS:
		return t.named(tree.Binary, "-", zero, operand)
	case token.BITWISE_NOT:
		return t.named(tree.Binary, "-", t.numbered(tree.Number, -1), operand)
	case token.DECREMENT:
		one.Number = -1
	}
	changed := t.node(tree.Assign, operand, t.named(tree.Binary, "+", operand, one))
	if e.Postfix {
		return t.named(tree.Binary, "-", changed, one)
	}
	return changed
}
