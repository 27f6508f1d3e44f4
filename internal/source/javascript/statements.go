package javascript

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// statements puts the declarations of functions first, as they are hoisted.
func (t *translator) statements(list []ast.Statement) []*tree.Node {
	var functions, rest []*tree.Node
	for _, s := range list {
		if _, isFunction := s.(*ast.FunctionDeclaration); isFunction {
			functions = append(functions, t.statement(s))
		} else {
			rest = append(rest, t.statement(s))
		}
	}
	return append(functions, rest...)
}

// block makes a scope only if something is declared in it.
func (t *translator) block(list []ast.Statement) *tree.Node {
	declares := slices.ContainsFunc(list, func(s ast.Statement) bool {
		switch s.(type) {
		case *ast.LexicalDeclaration, *ast.FunctionDeclaration, *ast.ClassDeclaration:
			return true
		}
		return false
	})
	if declares {
		return t.node(tree.Block, t.statements(list)...)
	}
	return t.node(tree.Sequence, t.statements(list)...)
}

// statement takes the labels that are written before it.
func (t *translator) statement(statement ast.Statement, names ...string) *tree.Node {
	if statement == nil {
		return t.node(tree.Sequence)
	}
	outer, ok := t.enter(t.at)
	defer t.leave(outer)
	if !ok {
		return t.node(tree.Sequence)
	}
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		return t.expression(s.Expression)
	case *ast.BlockStatement:
		return t.block(s.List)
	case *ast.VariableStatement:
		return t.bindings(tree.Assign, s.List)
	case *ast.LexicalDeclaration:
		return t.bindings(tree.Declare, s.List)
	case *ast.FunctionDeclaration:
		function := t.function(s.Function, "")
		return t.node(tree.Declare, t.name(function.Name), function)
	case *ast.ClassDeclaration:
		t.at = s.Class.Class
		return t.node(tree.Declare, t.name(s.Class.Name.Name.String()), t.class(s.Class))
	case *ast.IfStatement:
		return t.node(tree.If, t.expression(s.Test), t.statement(s.Consequent), t.statement(s.Alternate))
	case *ast.ReturnStatement:
		t.at = s.Return
		return t.node(tree.Return, t.expression(s.Argument))
	case *ast.ThrowStatement:
		t.at = s.Throw
		return t.node(tree.Throw, t.expression(s.Argument))
	case *ast.TryStatement:
		return t.try(s)
	case *ast.SwitchStatement:
		return t.labelled(label{plain: "break"}, func() *tree.Node { return t.cases(s) })
	case *ast.LabelledStatement:
		names = append(names, s.Label.Name.String())
		return t.labelled(label{names: names}, func() *tree.Node { return t.statement(s.Statement, names...) })
	case *ast.BranchStatement:
		return t.jump(s)
	case *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement:
		return t.labelled(label{plain: "break"}, func() *tree.Node { return t.loop(s, names) })
	case *ast.WithStatement:
		return t.builtin("_unanalysed", t.named(tree.Text, `uses "with"`))
	}
	return t.node(tree.Sequence)
}

// lazyModule matches the helpers by which esbuild has a module run when it is first imported. The models have their
// own, since a module that is first imported in one branch must not run again in the next. What the code has is
// still followed, as a function that nothing calls, since any code can use those names.
var lazyModule = regexp.MustCompile(`^_(_commonJS|_esm|_toESM)\d*$`)

func (t *translator) bindings(op tree.Op, list []*ast.Binding) *tree.Node {
	all := t.node(tree.Sequence)
	for _, binding := range list {
		if binding.Initializer == nil && op == tree.Assign {
			continue
		}
		target := t.target(binding.Target)
		value := called(target.Name, t.expression(binding.Initializer))
		if lazyModule.MatchString(target.Name) {
			value = t.node(tree.Sequence, value, t.builtin("_lazyModules", t.named(tree.Text, lazyModule.FindStringSubmatch(target.Name)[1])))
		}
		all.Kids = append(all.Kids, t.node(op, target, value))
	}
	return all
}

func (t *translator) try(s *ast.TryStatement) *tree.Node {
	body := t.block(s.Body.List)
	if s.Catch != nil {
		t.at = s.Catch.Catch
		target := t.name("the error")
		if s.Catch.Parameter != nil {
			target = t.target(s.Catch.Parameter)
		}
		body = t.node(tree.Try, body, target, t.block(s.Catch.Body.List))
	}
	if s.Finally != nil {
		body = t.node(tree.Finally, body, t.block(s.Finally.List))
	}
	return body
}

func (t *translator) cases(s *ast.SwitchStatement) *tree.Node {
	all := t.numbered(tree.Switch, float64(s.Default), t.expression(s.Discriminant))
	for _, c := range s.Body {
		all.Kids = append(all.Kids, t.node(tree.Field, t.expression(c.Test), t.node(tree.Sequence, t.statements(c.Consequent)...)))
	}
	return t.node(tree.Block, all)
}

func (t *translator) labelled(l label, body func() *tree.Node) *tree.Node {
	number := len(t.labels)
	if number >= tree.MaxLabels {
		t.fail(fmt.Sprintf("it has over %d loops in one another, which is the limit", tree.MaxLabels/2))
	}
	t.labels = append(t.labels, l)
	node := t.numbered(tree.Label, float64(number), body())
	t.labels = t.labels[:number]
	return node
}

func (t *translator) jump(s *ast.BranchStatement) *tree.Node {
	for number, l := range slices.Backward(t.labels) {
		isPlain := s.Label == nil && l.plain == s.Token.String()
		if isPlain || s.Label != nil && l.isContinue == (s.Token == token.CONTINUE) && slices.Contains(l.names, s.Label.Name.String()) {
			return t.numbered(tree.Jump, float64(number))
		}
	}
	return t.node(tree.Sequence)
}

// loop must stand directly in the label that a break goes to.
func (t *translator) loop(statement ast.Statement, names []string) *tree.Node {
	always, nothing := t.numbered(tree.Boolean, 1), t.node(tree.Sequence)
	turn := func(body ast.Statement) *tree.Node {
		return t.labelled(label{names, "continue", true}, func() *tree.Node { return t.statement(body) })
	}
	switch s := statement.(type) {
	case *ast.WhileStatement:
		return t.node(tree.Loop, t.expression(s.Test), turn(s.Body), nothing)
	case *ast.DoWhileStatement:
		leave := t.node(tree.If, t.expression(s.Test), nothing, t.numbered(tree.Jump, float64(len(t.labels)-1)))
		return t.node(tree.Loop, always, t.node(tree.Sequence, turn(s.Body), leave), nothing)
	case *ast.ForInStatement:
		return t.forEach(s.Into, t.builtin("_keys", t.expression(s.Source)), turn(s.Body))
	case *ast.ForOfStatement:
		return t.forEach(s.Into, t.expression(s.Source), turn(s.Body))
	case *ast.ForStatement:
		test := always
		if s.Test != nil {
			test = t.expression(s.Test)
		}
		return t.node(tree.Block, t.initializer(s.Initializer), t.node(tree.Loop, test, turn(s.Body), t.expression(s.Update)))
	}
	return nothing
}

func (t *translator) initializer(initializer ast.ForLoopInitializer) *tree.Node {
	switch i := initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		return t.expression(i.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		return t.bindings(tree.Assign, i.List)
	case *ast.ForLoopInitializerLexicalDecl:
		return t.bindings(tree.Declare, i.LexicalDeclaration.List)
	}
	return t.node(tree.Sequence)
}

// forEach gives each turn a scope of its own, which a closure may keep.
func (t *translator) forEach(into ast.ForInto, list, body *tree.Node) *tree.Node {
	const item = "the item"
	binding := t.node(tree.Assign, nil, t.name(item))
	switch i := into.(type) {
	case *ast.ForIntoVar:
		binding.Kids[0] = t.target(i.Binding.Target)
	case *ast.ForIntoExpression:
		binding.Kids[0] = t.target(i.Expression)
	case *ast.ForDeclaration:
		binding.Op, binding.Kids[0] = tree.Declare, t.target(i.Target)
	}
	return t.node(tree.Block, t.node(tree.ForEach, t.name(item), list, t.node(tree.Block, binding, body)))
}
