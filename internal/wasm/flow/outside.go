package flow

import (
	"path"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// A focused pass keeps its bits for secrets, apart from these two.
const (
	// fromOutside is carried by all that comes from outside.
	fromOutside inputSet = 1 << 63
	// fromUser stands for the arguments, the flags and stdin.
	fromUser inputSet = 1 << 62
)

// outsideName ends the calls of a route that leads into code that is not followed.
const outsideName = "code that is not followed"

// An outside stands for the code that a focused pass does not follow. That code is taken to print all
// that it can get at, to store anything there, and to call each function that it finds. It can get at what it
// is passed or returned, at what is stored in memory that came from it, and at the static variables that it mentions.
type outside struct {
	*focus
	// origins are the pointers that came from it, and exposures what it may do with a static place.
	origins   map[origin]*value
	exposures map[place]exposure
	rooted    map[uint32]bool
	// doubts has the inputs that might not get out, were the focus widened in some way. No
	// widening helps those that are settled.
	doubts  map[*widening]inputSet
	settled inputSet
}

// An origin is a function outside that returned something, or a root to which the outside passed something.
type origin struct {
	function uint32
	isRoot   bool
}

// An exposure has pointers that stand for the functions outside that can read a place, and that can write it. Each is nil if there are none.
type exposure struct{ readers, writers *value }

func newOutside(f *focus) *outside {
	return &outside{
		focus: f, origins: map[origin]*value{}, exposures: map[place]exposure{},
		rooted: map[uint32]bool{}, doubts: map[*widening]inputSet{},
	}
}

// outsideMemory returns a pointer to memory of the outside. It is all one, but is kept apart by how
// the focus could be widened to see into it.
func (a *analysis) outsideMemory(w *widening) *value {
	o := a.special(outsideObject)
	pointer := pointerTo(target{object: o, stride: 1}).carrying(fromOutside)
	o.widening, o.sharedWith, o.cells = w, pointer, cells{{place: everywhere(0, endless), value: pointer}}
	return pointer
}

func (a *analysis) pointerFrom(o origin) *value {
	if a.outside.origins[o] == nil {
		w := &widening{want: []uint32{o.function}}
		if o.isRoot {
			w = &widening{cover: a.uncovered(a.index.callers[o.function])}
		}
		a.outside.origins[o] = a.outsideMemory(w)
	}
	return a.outside.origins[o]
}

func wideningOf(outside *value) *widening { return outside.targets[0].object.widening }

func isOutside(t target) bool { return t.object.kind == outsideObject }

// exposureOf returns what the outside may do with a place in an object.
func (a *analysis) exposureOf(o *object, p place) exposure {
	if a.outside == nil || o != a.statics || p.end <= a.firstWritable {
		return exposure{}
	}
	e, known := a.outside.exposures[p]
	if !known {
		standIn := func(functions []uint32) *value {
			if outside := a.uncovered(functions); len(outside) > 0 {
				return a.outsideMemory(&widening{cover: outside})
			}
			return nil
		}
		u := a.usersOf(p)
		e = exposure{standIn(u.all), standIn(u.writers)}
		a.outside.exposures[p] = e
	}
	return e
}

// cover makes a root of a covered function, since the outside may call it.
func (a *analysis) cover(function uint32) {
	if !a.outside.covered[function] || a.outside.rooted[function] {
		return
	}
	a.outside.rooted[function] = true
	saved := a.position
	defer func() { a.position = saved }()
	if function == a.main {
		a.addRoots([]uint32{function})
		return
	}
	data, signature := a.pointerFrom(origin{function, true}), a.SignatureOf(function)
	a.state = a.firstState()
	args := slices.Repeat([]*value{data}, signature.Params)
	if a.onStack(signature) {
		args = []*value{zero}
		a.passOnStack(callback{function: function, closure: data}, data, stackTop)
	}
	a.addRoot(function, a.state, args)
	a.context.repeats = true
	if len(a.outside.rooted) > 1 { // the first runs after the initialisers, and the others beside it
		a.context.thread = a.context
	}
}

// leaveRoot hands the results of a root to the outside.
func (a *analysis) leaveRoot(c *callContext, returned *state) {
	if !a.outside.rooted[c.function] {
		return
	}
	a.share(a.pointerFrom(origin{c.function, true}), a.resultsIn(returned, c.function, c.top)...)
}

// wants reports whether a call is worth following in this pass, given what the callee can get at.
func (a *analysis) wants(function uint32, top int64, s style, given func() []*value) bool {
	o := a.outside
	switch {
	case a.context.callees[calleeKey{a.site, function, top}] != nil:
		return true
	case o.alone || a.steps > followSteps:
		return false
	case o.covered[function] || o.wanted[function]:
		return true
	}
	// Once a secret is out, it no longer matters where else it goes.
	return (a.gather(s, given()...).content|a.steering())&a.secrets&^a.routed[Output] != 0
}

// callOutside returns the outcome of a call to code that is not followed.
func (a *analysis) callOutside(c *modelCall, pointer *value) *state {
	a.noteVariableStarts(c.args...)
	a.share(pointer, c.words()...)
	results := slices.Repeat([]*value{pointer}, max(c.signature.Results, len(c.resultPointers)))
	for i := range c.resultPointers {
		if !slices.Contains(c.resultPointers[i:], true) {
			results[i] = pointer.withoutTargets()
		}
	}
	return a.returning(c, results)
}

// share hands some words to the part of the outside that a pointer stands for.
func (a *analysis) share(with *value, words ...*value) {
	type binding struct {
		function uint32
		closure  target
	}
	called := map[binding]bool{}
	for isResult := false; len(words) > 0; isResult = true {
		g := a.gather(openly, words...)
		a.release(with, g, isResult)
		words = nil
		for _, back := range g.callbacks {
			key := binding{function: back.function}
			if back.closure != nil {
				key.closure = back.closure.targets[0]
			}
			if !called[key] {
				called[key], words = true, append(words, a.callBack(back, with)...)
			}
		}
	}
}

// abandon hands the outside a callback that is not followed, with all that it has captured.
func (a *analysis) abandon(back callback, data *value) []*value {
	with, g := a.pointerFrom(origin{function: back.function}), a.gather(wholly, back.given(data)...)
	a.release(with, g, false)
	for _, inner := range append(g.callbacks, back) {
		a.cover(inner.function)
	}
	return []*value{with}
}

// release lets the outside print what was gathered, and write where it was found. isResult says that a callback
// returned it, as the handler of a request does, so that a wider focus would only show it being sent.
func (a *analysis) release(with *value, g *gathering, isResult bool) {
	content, w := (g.content|a.steering())&a.secrets, wideningOf(with)
	if isResult || a.steps > followSteps {
		a.outside.settled |= content &^ a.routed[Output]
	}
	a.outside.doubts[w] |= content
	a.addRoutes(content, Output, outsideName)
	for _, t := range g.variables {
		if t.object.sharedWith == nil {
			a.keep(t, cell{place: a.extentOf(t), value: with})
		} else if first := wideningOf(t.object.sharedWith); !isOutside(t) && first != w {
			first.further = appendMissing(first.further, w)
		}
	}
	for _, t := range g.variables {
		if t.object.kind == heapObject && t.object.sharedWith == nil {
			t.object.sharedWith = with
		}
	}
}

// describeOutsideName is for the name of a variable or a file that came from outside. A wider focus may show it. Until
// then it may be any name of a secret that the tool has. If there is none, a path is taken to be one that the user gave.
func (a *analysis) describeOutsideName(input *Input, name *gathering) {
	for _, t := range name.variables {
		if t.object.sharedWith != nil {
			a.outside.doubts[wideningOf(t.object.sharedWith)] |= fromOutside
		}
	}
	for root := range a.outside.rooted {
		if a.context.running(root) > 0 {
			a.outside.doubts[wideningOf(a.pointerFrom(origin{root, true}))] |= fromOutside
		}
	}
	a.spend(4 * len(a.index.secretNames))
	for _, text := range a.index.secretNames {
		if namesSensitivePath(text) == (input.Kind == File) {
			input.Pieces = append(input.Pieces, text)
		}
	}
	input.Asked = input.Asked || input.Kind == File && !slices.ContainsFunc(input.Pieces, namesSecret)
}

// namesSensitivePath takes a relative path to lie in the home folder.
func namesSensitivePath(text string) bool {
	const home, longest = "/root", 256
	return len(text) < longest && strings.Contains(text, "/") && !strings.ContainsAny(text, " \n") &&
		(rules.IsSensitivePath(path.Clean(text), home) || rules.IsSensitivePath(path.Join(home, text), home))
}
