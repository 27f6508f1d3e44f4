package taint

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// MaxSteps is the limit on work. It counts steps, not time, so that a result is the same on every machine.
const MaxSteps = 30_000_000

// A Start is how a program is started.
type Start struct {
	World sandboxscan.World
	// Entry is the path of its first file, and Starters is how many of the world's arguments are not its own.
	Entry    string
	Starters int
	// AnyArguments says that more may follow those.
	AnyArguments bool
	// Watched are constants to follow too.
	Watched map[string]bool
}

type analysis struct {
	ctx      context.Context
	program  *tree.Program
	start    Start
	isPython bool
	steps    int
	// limit is that on all steps, and deadline, if not 0, that on those of the deep call in hand.
	limit, deadline int

	// The path in hand.
	isLive  bool
	when    *conditions
	frame   *frame
	region  *region
	catcher *region
	trail   []change
	// These count what is around it: branches, try statements, calls that are made for each option of an argument, and objects that are being made text.
	forks, tries, splits, printing int
	// These only grow: doubts counts the uses of something unknown. oldestLeft is the least number of a region that was left.
	regions, searches, doubts int
	oldestLeft                int

	// core is the scope of the models, and globals is what the program sees of it.
	core, globals *object
	kinds         map[string]*object
	lookAlikes    map[string][]lookAlike
	modules       map[string]value
	identities    map[*object]int
	patterns      map[patternSource]*pattern
	places        map[int]tree.Place

	environment *object
	sources     sourceBits
	// twin, if not 0, is the number of the other value that each secret has.
	twin int
	// written has what the program may have put in each file.
	written map[string]value
	// restricted are the files that it keeps from other users.
	restricted map[string]bool

	wear      map[*tree.Node]*wear
	functions []*wear
	handlers  []handler
	round     int
	// isGuessing says that the code in hand may never run.
	isGuessing bool

	findings
}

// Analyse follows a program from its start, and through each handler that it sets up.
func Analyse(ctx context.Context, program *tree.Program, start Start) (*Result, error) {
	a := follow(ctx, program, start, 0)
	a.dropUnchanging()
	return &a.result, ctx.Err()
}

// dropUnchanging drops each flow whose bytes are known, and are the same for other secrets: what was made of the secret has been wiped out since.
func (a *analysis) dropUnchanging() {
	const twins = 3
	var doubted []flowKey
	for key, texts := range a.sent {
		if !slices.ContainsFunc(texts, couldBeSecret) {
			doubted = append(doubted, key)
		}
	}
	for twin := 1; twin <= twins && len(doubted) > 0; twin++ {
		other := follow(a.ctx, a.program, a.start, twin)
		doubted = slices.DeleteFunc(doubted, func(key flowKey) bool { return !slices.Equal(a.sent[key], other.sent[key]) })
	}
	a.result.Flows = slices.DeleteFunc(a.result.Flows, func(f Flow) bool { return slices.Contains(doubted, flowKey{f.Source, f.Sink, f.Place}) })
}

// couldBeSecret is true of bytes that are not known, or vary as those of a secret or of its encoding do. Those need no second look.
func couldBeSecret(bytes string) bool {
	const fewKinds = 6
	kinds := []byte(bytes)
	slices.Sort(kinds)
	return strings.Contains(bytes, hole) || len(slices.Compact(kinds)) > fewKinds
}

func follow(ctx context.Context, program *tree.Program, start Start, twin int) *analysis {
	a := &analysis{
		twin: twin, ctx: ctx, program: program, start: start, isPython: program.Language == tree.Python, limit: MaxSteps,
		isLive: true, region: &region0, frame: &frame{},
		kinds: map[string]*object{}, lookAlikes: map[string][]lookAlike{}, modules: map[string]value{}, identities: map[*object]int{},
		patterns: map[patternSource]*pattern{}, places: map[int]tree.Place{}, written: map[string]value{}, wear: map[*tree.Node]*wear{},
		restricted: map[string]bool{}, findings: newFindings(),
	}
	a.frame.user = a.frame
	a.setUp()
	a.importModule(tree.Main)
	// A second round finds what one call leaves for the next.
	for a.round = 1; a.round <= 2; a.round++ {
		for i := 0; i < len(a.handlers); i++ {
			a.handle(i)
		}
		if a.round == 1 {
			a.callUncalled()
		}
	}
	if a.isSpent() {
		a.isGuessing = false
		a.noteGap(fmt.Sprintf("following it takes over %d million steps, which is the limit", MaxSteps/1_000_000))
	}
	a.result.Steps = a.steps
	return a
}

func (a *analysis) isSpent() bool {
	const stepsBetweenLooks = 1 << 16
	if a.steps%stepsBetweenLooks == 0 && a.ctx.Err() != nil {
		a.limit = 0
	}
	return a.steps > a.limit
}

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
