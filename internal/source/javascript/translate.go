package javascript

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

var tooDeep = fmt.Sprintf("its code is nested over %d deep, which is the limit", tree.MaxNesting)

// A translator turns goja's syntax tree into ours.
type translator struct {
	// at is the place of the node in hand, which the nodes that are made get.
	at      file.Idx
	depth   int
	failure *syntaxError

	// labels are those around the statement in hand, within its function.
	labels        []label
	usesArguments bool
	// fields set the fields of the class in hand, and isStatic says what "super" means.
	fields   *tree.Node
	isStatic bool
}

// A label is where a break or a continue can go.
type label struct {
	names []string
	// plain says which statement without a name goes there: "break", "continue" or none.
	plain      string
	isContinue bool
}

// enter notes the node in hand, and returns the way back. It reports false past the limit on nesting.
func (t *translator) enter(at file.Idx) (outer file.Idx, ok bool) {
	outer, t.at = t.at, at
	t.depth++
	if t.depth > tree.MaxNesting {
		t.fail(tooDeep)
	}
	return outer, t.failure == nil
}

func (t *translator) leave(outer file.Idx) { t.at, t.depth = outer, t.depth-1 }

func (t *translator) fail(message string) {
	if t.failure == nil {
		t.failure = &syntaxError{int(t.at), message}
	}
}

func (t *translator) node(op tree.Op, kids ...*tree.Node) *tree.Node {
	return &tree.Node{Op: op, Kids: kids, At: int(t.at)}
}

func (t *translator) named(op tree.Op, name string, kids ...*tree.Node) *tree.Node {
	return &tree.Node{Op: op, Name: name, Kids: kids, At: int(t.at)}
}

func (t *translator) numbered(op tree.Op, number float64, kids ...*tree.Node) *tree.Node {
	return &tree.Node{Op: op, Number: number, Kids: kids, At: int(t.at)}
}

func (t *translator) name(name string) *tree.Node { return t.named(tree.Name, name) }

// builtin returns a call of a function of the models.
func (t *translator) builtin(name string, arguments ...*tree.Node) *tree.Node {
	return t.node(tree.Call, slices.Insert(arguments, 0, t.named(tree.Builtin, name))...)
}

// topLevel takes the script that is wrapped in a function.
func (t *translator) topLevel(script *ast.Program) *tree.Node {
	wrapper, isWrapped := script.Body[0].(*ast.FunctionDeclaration)
	if !isWrapped || len(script.Body) > 1 {
		t.fail("its braces do not match")
		return nil
	}
	return t.body(wrapper.Function.Body.List, wrapper.Function.DeclarationList, nil)
}
