package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func worldNatives() map[string]native {
	return map[string]native{
		"_decidedBy": func(a *analysis, c *call) value {
			a.doubts++
			from := &origin{subject: Subject(c.constant(0)), name: strings.Trim(c.constant(1), hole)}
			if reply := taintOf(c.argument(1)).decider(); reply != nil {
				from.name, from.host = "", reply.host
			}
			if capability := capabilities[from.subject]; capability != "" {
				a.noteUse(capability, textOf(""))
			}
			if from.subject == message {
				return &unknown{taint: &taint{sources: a.argument().taint.sources, origin: from}}
			}
			return &unknown{taint: &taint{origin: from}, isNumber: from.subject != Variable}
		},
		"_argument":    func(a *analysis, _ *call) value { return a.argument() },
		"_commandLine": func(a *analysis, _ *call) value { return a.newList(a.commandLine()) },
		"_home":        func(a *analysis, _ *call) value { return textOf(worlds.Home(a.start.World)) },
		"_readFile":    overTexts(1, func(a *analysis, texts []*text, _ *call) value { return a.readFile(texts[0]) }),
		"_exists":      overTexts(1, func(a *analysis, texts []*text, _ *call) value { return a.fileExists(texts[0]) }),
		"_listFolder":  overTexts(1, func(a *analysis, texts []*text, _ *call) value { return a.newList(a.listFolder(texts[0])) }),
		"_writeFile": overTexts(2, func(a *analysis, texts []*text, c *call) value {
			a.writeFile(texts[0], texts[1], isOwnerOnly(c.argument(2)) || a.restricted[a.cleanPath(texts[0])])
			return nil
		}),
		"_restrict": overTexts(1, func(a *analysis, texts []*text, c *call) value {
			a.restrict(a.cleanPath(texts[0]), c.argument(1))
			return nil
		}),
		"_emit": overTexts(2, func(a *analysis, texts []*text, _ *call) value {
			a.noteUse("output", textOf(""))
			a.send(Sink{Kind: SinkKind(texts[0].is)}, texts[1])
			return nil
		}),
		"_request": overTexts(1, func(a *analysis, texts []*text, c *call) value {
			return a.request(texts[0], a.oneText(c.argument(1)), a.oneText(c.argument(2)), a.oneText(c.argument(3)))
		}),
		"_startProcess": overTexts(1, func(a *analysis, texts []*text, _ *call) value {
			a.doubts++
			a.startProcess(texts[0])
			return nil
		}),
		"_exit": func(a *analysis, _ *call) value {
			a.isLive = a.isLive && a.forks == 0 // what follows the last line of a program are its handlers
			return nil
		},
		"_later": func(a *analysis, c *call) value {
			var when *conditions
			if subject := Subject(c.constant(2)); subject == Wait {
				when = cmp.Or(testOf(&origin{subject: Wait}, ">=", c.argument(3)).ifTrue, &conditions{})
			} else if subject == End {
				when = testOf(&origin{subject: End}, Happens, nil).ifTrue
			}
			a.later(c.argument(0), c.argument(1), when)
			return nil
		},
		"_tool": func(a *analysis, c *call) value {
			for _, name := range optionsOf(c.argument(0)) {
				a.noteTool(name, c.argument(1))
			}
			return nil
		},
		"_import": overOptions(1, func(a *analysis, c *call) value {
			name := a.scalarText(c.argument(0))
			if !a.isReadable(name) {
				a.noteUnanalysed("loads a module in a way that is not followed")
				return &unknown{from: outside}
			}
			return a.importModule(name.is)
		}),
		"_isModule": func(a *analysis, c *call) value {
			_, isUnread := a.program.Unread[c.constant(0)]
			return booleanOf(isUnread || a.program.Modules[c.constant(0)] != nil)
		},
		"_isImported": func(a *analysis, c *call) value { return booleanOf(a.modules[c.constant(0)] != nil) },
		"_waited": func(a *analysis, c *call) value {
			a.assume(testOf(&origin{subject: Wait}, ">=", c.argument(0)), true)
			return nil
		},
		"_scope": func(a *analysis, _ *call) value { return a.frame.scope },
		"_unanalysed": func(a *analysis, c *call) value {
			a.noteUnanalysed(c.constant(0))
			return anything
		},
	}
}

var capabilities = map[Subject]string{Clock: "clock", Chance: "random", message: "input"}

func (a *analysis) noteUnanalysed(does string) {
	if place := a.place(a.frame.user.at); a.isLive && place != (tree.Place{}) {
		a.noteGap(place.String() + " " + does)
	}
}

// isReadable reports whether the reader of the program has looked for a module.
func (a *analysis) isReadable(name *text) bool {
	_, isKnown := rules.SourceModelOf(string(a.program.Language), name.is)
	_, isUnread := a.program.Unread[name.is]
	return isKnown || isUnread || a.program.Modules[name.is] != nil || slices.Contains(a.program.Computing, name.is)
}

// restrict notes a change of a file's mode after it was written.
func (a *analysis) restrict(path string, mode value) {
	for i, f := range a.result.Flows {
		if f.Sink.Kind == ToFile && f.Sink.Target == path && isOwnerOnly(mode) {
			a.result.Flows[i].Sink.OwnerOnly = true
		}
	}
	a.restricted[path] = a.restricted[path] || isOwnerOnly(mode)
}

func isOwnerOnly(mode value) bool {
	const forOthers = 0o077
	bits, isKnown := integerOf(mode)
	return isKnown && bits&forOthers == 0
}
