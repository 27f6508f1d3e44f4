package taint

import (
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

func (a *analysis) setUp() {
	ours := a.newScope(nil)
	for _, table := range []map[string]native{valueNatives(), objectNatives(), textNatives(), patternNatives(), worldNatives()} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			ours.define(name, &object{code: &code{native: table[name]}})
		}
	}
	a.core, a.globals = a.newScope(ours), a.newScope(nil)
	a.environment = a.newEnvironment()
	ours.define("_environment", a.environment)
	ours.define("_globals", a.globals)
	ours.define("_entry", textOf(a.start.Entry))
	for _, model := range a.program.Models.Core {
		a.runModule("", model, a.core)
	}
	for _, c := range a.core.cells {
		if !strings.HasPrefix(c.name, "_") || strings.HasPrefix(c.name, "__") {
			a.globals.define(c.name, c.value)
		}
	}
}

// runModule goes on after a statement that fails, since we may be wrong about that.
func (a *analysis) runModule(name string, body *tree.Node, scope *object) {
	for _, statement := range body.Kids {
		f := a.enter(name, firstPlace(statement), scope)
		a.forGood(func() {
			f.returns = a.open()
			a.evaluate(statement)
			a.finish(f.returns, nil)
			a.close(f.returns)
		})
		a.frame = f.outer
	}
}

// firstPlace is 0 in a model. A statement of JavaScript need have no place of its own.
func firstPlace(n *tree.Node) (at int) {
	at = n.At
	for i := 0; at == 0 && i < len(n.Kids); i++ {
		at = firstPlace(n.Kids[i])
	}
	return at
}

func (a *analysis) importModule(name string) value {
	if module := a.modules[name]; module != nil {
		a.noteUnread(name)
		return module
	}
	model, _ := rules.SourceModelOf(string(a.program.Language), name)
	body := a.program.Modules[name]
	switch {
	case body != nil:
		module := a.newScope(a.globals)
		module.role, module.born = moduleRole, 0
		module.define("__name__", textOf(name))
		a.modules[name] = module
		a.runModule(name, body, module)
	case a.program.Models.ByFile[model] != nil:
		a.modules[name] = a.importModel(model, name)
	default:
		a.noteUnread(name)
		_, isUnread := a.program.Unread[name]
		a.modules[name] = &unknown{from: outside}
		if !isUnread && (model == rules.Computing || slices.Contains(a.program.Computing, name)) {
			a.modules[name] = &unknown{from: computing}
		}
	}
	return a.modules[name]
}

// importModel returns a module of Python, or what a model in JavaScript exports under a name.
func (a *analysis) importModel(file, name string) value {
	key := "model " + file
	if a.modules[key] == nil {
		module := a.newScope(a.core)
		module.role, module.born, module.beyond = moduleRole, 0, &unknown{from: computing}
		a.modules[key] = module
		a.runModule("", a.program.Models.ByFile[file], module)
	}
	if a.isPython {
		return a.modules[key]
	}
	var exported value = anything
	a.forGood(func() {
		exported = a.call(a.get(a.modules[key], "exportsOf"), textOf(strings.TrimPrefix(name, "node:")))
	})
	return exported
}

// noteUnread lets a dependency, or code in a try, do without a module that is not installed.
func (a *analysis) noteUnread(name string) {
	gap, isUnread := a.program.Unread[name]
	if isUnread && (!gap.Absent || a.frame.user.isOwn && a.tries == 0) {
		a.noteGap(gap.Why)
	}
}
