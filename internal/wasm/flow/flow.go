// Package flow finds where the data that a tool reads can go, without running it.
//
// It is an abstract interpretation of the tool's own code, with a model in
// place of each library function. Every input is unknown to it, it takes both
// ways at each branch that is not constant, and it goes round a loop only
// until nothing new is learnt. docs/static.md gives the approximations.
package flow

import (
	"fmt"
	"regexp"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// maxSteps bounds the work, at about one for each instruction looked at.
const (
	maxSteps     = 1_000_000
	preciseSteps = 200_000
)

// A giveUp is why the analysis stops. It is raised as a panic.
type giveUp string

const (
	errTooLarge giveUp = "its own code is too large to follow"
	errInvalid  giveUp = "its code is not valid"
)

// A position is where the analysis is.
type position struct {
	node  *node
	block *block
	site  int
	state *state
}

type analysis struct {
	*program.Program
	position
	result Result
	steps  int

	models    map[uint32]rules.Model
	graphs    map[uint32]*graph
	callees   map[string][]uint32
	constants map[int64]*value

	objects                              map[objectKey]*object
	stack, statics, code, globals, clock *object
	watchers                             map[watcher]bool
	summaries                            map[uint32]*summary
	containers                           map[target]bool
	// mutable is the first static address that is not read-only.
	firstWritable int64

	inputBits map[inputKey]inputSet
	// content are the sources that could be secrets, and requests those by which a user asks for something.
	secrets, requests inputSet
	used              inputSet
	routed            map[Outlet]inputSet
	accesses          map[calleeSite]*Access
	compared          map[comparisonKey]inputSet
}

// Analyze follows the data in a program.
func Analyze(p *program.Program) (result *Result) {
	a := newAnalysis(p)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case giveUp:
			a.result.Incomplete = string(cause)
		default: // so that no module can end a scan of many
			a.result.Incomplete = fmt.Sprintf("the analysis failed (%v)", cause)
		}
		result = &a.result
	}()
	var roots []*callContext
	for _, f := range a.roots() {
		root := a.newContext(f, nil, stackTop)
		a.position = position{node: &node{context: root}}
		a.enter(root, &state{globals: [2]*value{a.stackAt(stackTop), unknown}}, a.argsOfRoot(f))
		roots = append(roots, root)
	}
	for i := 0; i < len(roots); i++ {
		if roots[i].firstDirty < len(roots[i].nodes) {
			a.solve(roots[i])
			i = -1 // since it may have written what an earlier one reads
		}
	}
	a.checkNothingIsMissed()
	return nil
}

// checkNothingIsMissed gives up if a function that reads a secret can be called in a way that was not seen.
func (a *analysis) checkNothingIsMissed() {
	for f := range a.OwnFunctions() {
		for _, edge := range a.Code[f].Edges {
			if a.graphs[f] != nil || edge.Kind != program.Direct {
				continue
			}
			if model := a.modelOf(edge.To); model.Has("variable") || model.Has("environment") || model.Has("reads") {
				panic(giveUp("it has a function that reads a variable or a file, and no call to that was found"))
			}
		}
	}
}

func newAnalysis(p *program.Program) *analysis {
	a := &analysis{
		Program: p, callees: p.Callees(), models: map[uint32]rules.Model{}, graphs: map[uint32]*graph{}, constants: map[int64]*value{},
		objects: map[objectKey]*object{}, containers: map[target]bool{}, watchers: map[watcher]bool{}, summaries: map[uint32]*summary{},
		inputBits: map[inputKey]inputSet{}, routed: map[Outlet]inputSet{}, accesses: map[calleeSite]*Access{}, compared: map[comparisonKey]inputSet{},
	}
	special := func(kind objectKind) *object { return a.object(objectKey{site: -1 - len(a.objects)}, kind) }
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
		if a.Go != nil && (a.Own[f] || name == "os.init" || name == "os.init.0") && goInitializer.MatchString(name) {
			roots = append(roots, uint32(f))
		}
	}
	return append(roots, main)
}

func (a *analysis) argsOfRoot(f uint32) []*value {
	if a.Go != nil || a.SignatureOf(f).Params != 2 {
		return nil
	}
	return []*value{unknown, a.opaque(a.allocate(inputObject), a.inputNamed(Argument, ""))}
}

func (a *analysis) spend(steps int) {
	if a.steps += steps; a.steps > maxSteps {
		panic(errTooLarge)
	}
}
