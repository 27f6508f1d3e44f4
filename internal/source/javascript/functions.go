package javascript

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// body declares what "var" hoists, unless it is a parameter.
func (t *translator) body(statements []ast.Statement, hoisted []*ast.VariableDeclaration, parameters *tree.Node) *tree.Node {
	declared := map[string]bool{}
	if parameters != nil && len(hoisted) > 0 {
		for _, name := range boundBy(parameters) {
			declared[name] = true
		}
	}
	body := t.node(tree.Sequence)
	for _, declaration := range hoisted {
		for _, binding := range declaration.List {
			for _, name := range boundBy(t.target(binding.Target)) {
				if !declared[name] {
					declared[name] = true
					body.Kids = append(body.Kids, t.node(tree.Declare, t.name(name), t.node(tree.Undefined)))
				}
			}
		}
	}
	body.Kids = append(body.Kids, t.statements(statements)...)
	return body
}

// boundBy returns the names in a target.
func boundBy(target *tree.Node) (names []string) {
	switch target.Op {
	case tree.Name:
		return []string{target.Name}
	case tree.Default:
		return boundBy(target.Kids[0])
	case tree.Field:
		return boundBy(target.Kids[1])
	}
	for _, kid := range target.Kids {
		names = append(names, boundBy(kid)...)
	}
	return names
}

func (t *translator) parameters(list *ast.ParameterList) *tree.Node {
	parameters := t.node(tree.Array)
	for _, binding := range list.List {
		parameters.Kids = append(parameters.Kids, t.withDefault(t.target(binding.Target), binding.Initializer))
	}
	if list.Rest != nil {
		parameters.Kids = append(parameters.Kids, t.node(tree.Spread, t.target(list.Rest)))
	}
	return parameters
}

func (t *translator) function(f *ast.FunctionLiteral, name string) *tree.Node {
	outer, _ := t.enter(f.Idx0())
	defer t.leave(outer)
	labels, usesArguments := t.labels, t.usesArguments
	t.labels, t.usesArguments = nil, false
	if f.Name != nil {
		name = f.Name.Name.String()
	}
	parameters := t.parameters(f.ParameterList)
	function := t.named(tree.Function, name, parameters, t.body(f.Body.List, f.DeclarationList, parameters))
	function.Traits = traitIf(f.Async, tree.Async) | traitIf(f.Generator, tree.Generator) | traitIf(t.usesArguments, tree.UsesArguments)
	t.labels, t.usesArguments = labels, usesArguments
	if isStateMachine(function) {
		// Its own body stays as a function that nothing calls, since any code can start so.
		function.Kids[1] = t.node(tree.Sequence, t.node(tree.Function, parameters, function.Kids[1]), t.node(tree.Return, t.builtin("_stateMachine", parameters.Kids...)))
	}
	return function
}

// isStateMachine knows TypeScript's __generator, under any name, by the state that it starts with.
func isStateMachine(function *tree.Node) (is bool) {
	const firstStatements = 16
	parameters, body := function.Kids[0].Kids, function.Kids[1].Kids
	if len(parameters) != 2 || parameters[0].Op != tree.Name || parameters[1].Op != tree.Name {
		return false
	}
	return slices.ContainsFunc(body[:min(len(body), firstStatements)], func(statement *tree.Node) bool {
		var keys []string
		if statement.Op == tree.Sequence && len(statement.Kids) > 0 && statement.Kids[0].Op == tree.Assign && statement.Kids[0].Kids[1].Op == tree.Object {
			for _, field := range statement.Kids[0].Kids[1].Kids {
				keys = append(keys, field.Kids[0].Name)
			}
		}
		return slices.Equal(keys, []string{"label", "sent", "trys", "ops"})
	})
}

// functionExpression gives a function that has a name a scope in which it can call itself.
func (t *translator) functionExpression(f *ast.FunctionLiteral) *tree.Node {
	function := t.function(f, "")
	if f.Name == nil {
		return function
	}
	return t.node(tree.Block, t.node(tree.Declare, t.name(function.Name), function))
}

func (t *translator) arrow(f *ast.ArrowFunctionLiteral) *tree.Node {
	labels := t.labels
	t.labels = nil
	function := t.node(tree.Function, t.parameters(f.ParameterList), nil)
	switch body := f.Body.(type) {
	case *ast.BlockStatement:
		function.Kids[1] = t.body(body.List, f.DeclarationList, function.Kids[0])
	case *ast.ExpressionBody:
		function.Kids[1] = t.node(tree.Return, t.expression(body.Expression))
	}
	function.Traits, t.labels = tree.Arrow|traitIf(f.Async, tree.Async), labels
	return function
}

func traitIf(has bool, trait tree.Traits) tree.Traits {
	if has {
		return trait
	}
	return 0
}

// The names under which a class and its parent are known inside it. No identifier has a space.
const className, parentName = "the class", "the parent"

// class returns a function with a prototype, as classes were written before there were any.
func (t *translator) class(c *ast.ClassLiteral) *tree.Node {
	fields, isStatic := t.fields, t.isStatic
	defer func() { t.fields, t.isStatic = fields, isStatic }()
	t.fields = t.node(tree.Sequence)
	constructor := t.node(tree.Function, t.node(tree.Array, t.node(tree.Spread, t.name("given"))), t.node(tree.Sequence))
	if c.SuperClass != nil {
		constructor.Kids[1] = t.callParent(t.node(tree.Array, t.node(tree.Spread, t.name("given"))))
	}
	var members []*tree.Node
	for _, element := range c.Body {
		method, isMethod := element.(*ast.MethodDefinition)
		if isMethod && !method.Static && t.key(method.Key, method.Computed).Name == "constructor" {
			t.isStatic = false
			constructor = t.function(method.Body, "")
		} else {
			members = append(members, t.member(element)...)
		}
	}
	parent, declarations := t.node(tree.Undefined), []*tree.Node{t.node(tree.Declare, t.name(className), constructor)}
	if c.Name != nil {
		constructor.Name = c.Name.Name.String()
		declarations = append(declarations, t.node(tree.Declare, t.name(constructor.Name), t.name(className)))
	}
	if c.SuperClass == nil {
		constructor.Kids[1] = t.node(tree.Sequence, t.fields, constructor.Kids[1])
	} else {
		parent = t.expression(c.SuperClass)
		declarations = append(declarations, t.builtin("_extend", t.name(className), t.name(parentName)))
	}
	first := []*tree.Node{t.node(tree.Declare, t.name(parentName), parent), t.node(tree.Declare, t.name("this"), t.node(tree.Undefined))}
	declarations = append(declarations, t.node(tree.Assign, t.name("this"), t.name(className))) // for static fields
	return t.node(tree.Block, slices.Concat(first, declarations, members, []*tree.Node{t.name(className)})...)
}

// member returns what defines a member. An instance's field is added to t.fields instead.
func (t *translator) member(element ast.ClassElement) []*tree.Node {
	switch e := element.(type) {
	case *ast.MethodDefinition:
		t.isStatic = e.Static
		key, holder := t.key(e.Key, e.Computed), t.name(className)
		if !e.Static {
			holder = t.named(tree.Get, "prototype", holder)
		}
		return []*tree.Node{t.builtin("_put", holder, key, t.ofKind(e.Kind, t.function(e.Body, key.Name)))}
	case *ast.FieldDefinition:
		key := t.key(e.Key, e.Computed)
		field := t.builtin("_put", t.name("this"), key, called(key.Name, t.expression(e.Initializer)))
		if e.Static {
			return []*tree.Node{field}
		}
		t.fields.Kids = append(t.fields.Kids, field)
	case *ast.ClassStaticBlock:
		block := t.node(tree.Function, t.node(tree.Array), t.body(e.Block.List, e.DeclarationList, nil))
		block.Traits = tree.Arrow
		return []*tree.Node{t.node(tree.Call, block)}
	}
	return nil
}

func (t *translator) ofKind(kind ast.PropertyKind, function *tree.Node) *tree.Node {
	switch kind {
	case ast.PropertyKindGet:
		return t.builtin("_accessor", function)
	case ast.PropertyKindSet:
		return t.builtin("_accessor", t.node(tree.Undefined), function)
	}
	return function
}

// callParent is super(...), after which the fields are set.
func (t *translator) callParent(arguments *tree.Node) *tree.Node {
	call := t.builtin("_apply", t.name(parentName), t.name("this"), arguments)
	if t.fields == nil {
		return call
	}
	return t.node(tree.Sequence, call, t.fields)
}

// parent is "super" before a dot.
func (t *translator) parent() *tree.Node {
	if t.isStatic {
		return t.name(parentName)
	}
	return t.named(tree.Get, "prototype", t.name(parentName))
}

// called names a function that has no name after what it is assigned to, for call paths.
func called(name string, value *tree.Node) *tree.Node {
	if value.Op == tree.Function && value.Name == "" {
		value.Name = name
	}
	return value
}
