package flow

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// Work is counted in steps, at about one for each instruction looked at, so
// that a result does not depend on the speed of the machine.
const (
	// maxSteps is where the analysis gives up.
	maxSteps = 1_000_000
	// preciseSteps is where it stops making more copies of a function. See canFollow.
	preciseSteps = 200_000
)

// A giveUp is why the analysis stops early. It is raised as a panic, since that can happen
// at any depth of the interpreter, and run recovers it.
type giveUp string

const errTooLarge giveUp = "its own code is too large to follow"

// requireValid gives up unless something holds that is true of all valid WebAssembly.
// Nothing has checked the types in the code before it is analysed.
func requireValid(holds bool) {
	if !holds {
		panic(giveUp("its code is not valid"))
	}
}

// A position is where the interpreter is, and what it knows there.
type position struct {
	context *callContext
	// node is where this stretch of running began, and so what to run again if
	// something that it read changes. block is the node's own, or a later one.
	node  *node
	block *block
	// site is the offset in the file of the current instruction.
	site  int
	state *state
}

// A callSite is an instruction as reached by one chain of calls.
type callSite struct {
	context *callContext
	site    int
}

func (p position) here() callSite { return callSite{p.context, p.site} }

// An analysis is the interpreter of one program.
type analysis struct {
	*program.Program
	position
	result *Result
	steps  int

	// These are caches: by function, by the text of a function's type, and by number.
	models    map[uint32]rules.Model
	graphs    map[uint32]*graph
	summaries map[uint32]*summary
	callees   map[string][]uint32
	constants map[int64]*value

	objects map[objectKey]*object
	// code is what function pointers point into. globals holds the module's
	// globals that are not in the state, and clock what the tool has slept for.
	stack, statics, code, globals, clock *object
	watchers                             map[watcher]bool
	// firstWritable is the first static address that is not read-only.
	firstWritable int64

	inputBits map[inputKey]inputSet
	// secrets are the inputs that could be secret, requests those by which a user
	// asks for something, and used those that the tool's own code has touched.
	secrets, requests, used inputSet

	// These keep the result free of repeats. A key of compared has no Input.
	routed   map[Outlet]inputSet
	accesses map[callSite]*Access
	compared map[Comparison]inputSet
}

// Analysis is the data flow of a tool, worked out once for all detectors.
var Analysis = &sandboxscan.Analysis[*Result]{
	Run: func(ctx context.Context, tool sandboxscan.Tool) (*Result, error) {
		p, err := program.Analysis.Of(ctx, tool)
		if err != nil {
			return nil, err
		}
		return Analyze(p), nil
	},
}

// Analyze follows the data in a program, which it does not change.
func Analyze(p *program.Program) *Result {
	a := newAnalysis(p)
	a.run()
	return a.result
}

func (a *analysis) run() {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case giveUp:
			a.result.Incomplete = string(cause)
		default: // a bug of ours, which must not end a scan of many modules
			a.result.Incomplete = fmt.Sprintf("the analysis failed (%v)", cause)
		}
	}()
	var roots []*callContext
	for _, f := range a.roots() {
		a.context = a.newContext(f, 0, stackTop)
		a.enter(a.context, &state{globals: [2]*value{a.stackAt(stackTop), unknown}}, a.argsOfRoot(f))
		roots = append(roots, a.context)
	}
	for i := 0; i < len(roots); i++ {
		if roots[i].firstDirty < len(roots[i].nodes) {
			a.solve(roots[i])
			i = -1 // start over, since it may have written what an earlier root reads
		}
	}
	a.checkNothingIsMissed()
}

// checkNothingIsMissed gives up if one of the tool's functions reads a variable or
// a file and was never reached. It may be called in a way that we cannot follow.
func (a *analysis) checkNothingIsMissed() {
	readsSecret := func(edge program.Edge) bool {
		return edge.Kind == program.Direct && a.modelOf(edge.To).Has("variable", "environment", "reads")
	}
	for f := range a.OwnFunctions() {
		if a.graphs[f] == nil && slices.ContainsFunc(a.Code[f].Edges, readsSecret) {
			panic(giveUp("it has a function that reads a variable or a file, and no call to that was found"))
		}
	}
}

func newAnalysis(p *program.Program) *analysis {
	a := &analysis{
		Program: p, callees: p.Callees(), models: map[uint32]rules.Model{}, graphs: map[uint32]*graph{}, constants: map[int64]*value{},
		result: &Result{}, objects: map[objectKey]*object{}, watchers: map[watcher]bool{}, summaries: map[uint32]*summary{},
		inputBits: map[inputKey]inputSet{}, routed: map[Outlet]inputSet{}, accesses: map[callSite]*Access{}, compared: map[Comparison]inputSet{},
	}
	// No call makes these objects, so each gets a site that no instruction has.
	special := func(kind objectKind) *object {
		return a.object(objectKey{callSite: callSite{site: -1 - len(a.objects)}}, kind)
	}
	a.stack, a.statics, a.code = special(stackObject), special(staticObject), special(codeObject)
	a.globals, a.clock = special(heapObject), special(heapObject)
	if p.Go != nil {
		a.firstWritable = int64(p.Go.Mutable)
	} else if len(p.Data) > 0 { // wasm-ld puts the constants first
		a.firstWritable = int64(p.Data[0].Offset) + int64(p.Data[0].End-p.Data[0].Start)
	}
	return a
}

var goInitializer = regexp.MustCompile(`^(?:.*/)?[^./]+\.init(\.\d+)?$`)

// roots returns the functions from which the tool's own code is entered. Go's
// package os is among them, since it makes the standard streams and os.Args.
func (a *analysis) roots() (roots []uint32) {
	main, ok := a.Main()
	switch {
	case !a.Named || a.Language == symbols.Unknown:
		panic(giveUp("it has no names by which to know its library functions"))
	case !ok:
		panic(giveUp("it has no main function"))
	}
	for f, name := range a.Names {
		matters := a.Own[f] || name == "os.init" || name == "os.init.0"
		if a.Go != nil && matters && goInitializer.MatchString(name) {
			roots = append(roots, uint32(f))
		}
	}
	return append(roots, main)
}

// argsOfRoot returns argc and argv for a C main that takes them, and otherwise nothing.
func (a *analysis) argsOfRoot(f uint32) []*value {
	if a.Go != nil || a.SignatureOf(f).Params != 2 {
		return nil
	}
	return []*value{unknown, a.opaque(a.allocate(inputObject), a.inputNamed(Argument, ""))}
}

func (a *analysis) spend(steps int) {
	a.steps += steps
	if a.steps > maxSteps {
		panic(errTooLarge)
	}
}
