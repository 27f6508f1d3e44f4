package testing_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"
)

// The statement before a condition may only declare what that condition tests.
func TestAConditionOnlyTests(t *testing.T) {
	eachFile(t, func(_ string, positions *token.FileSet, file *ast.File) {
		for node := range ast.Preorder(file) {
			if doesWork(node) {
				t.Errorf("%s: do this work in a statement of its own, and then test", positions.Position(node.Pos()))
			}
		}
	})
}

func doesWork(node ast.Node) bool {
	switch s := node.(type) {
	case *ast.SwitchStmt:
		return s.Init != nil && declaredBy(s.Init) == nil
	case *ast.IfStmt:
		isTested := false
		for part := range ast.Preorder(s.Cond) {
			name, isName := part.(*ast.Ident)
			isTested = isTested || isName && declaredBy(s.Init)[name.Name]
		}
		return s.Init != nil && !isTested
	}
	return false
}

// declaredBy returns nil unless the statement is a short declaration.
func declaredBy(statement ast.Stmt) map[string]bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || assignment.Tok != token.DEFINE {
		return nil
	}
	names := map[string]bool{}
	for _, left := range assignment.Lhs {
		names[left.(*ast.Ident).Name] = true
	}
	return names
}

func TestWorkInAConditionIsSeen(t *testing.T) {
	for header, want := range map[string]bool{
		"if err := f(); err != nil": false, "if ok": false, "switch x := f(); x": false,
		"if err = f(); err != nil": true, "if n++; n > 1": true, "if x := f(); ok": true, "switch f(); x": true,
	} {
		function, err := parser.ParseExpr("func() { " + header + " {} }")
		if err != nil {
			t.Fatal(err)
		}
		if got := doesWork(function.(*ast.FuncLit).Body.List[0]); got != want {
			t.Errorf("%s: got %v", header, got)
		}
	}
}
