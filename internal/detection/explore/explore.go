// Package explore derives worlds from what a module mentions, runs them, and
// builds on those that reach new code. docs/reference/hybrid.md describes the method.
//
// It works like a fuzzer with a dictionary. vocabulary.go reads the strings and
// numbers of the tool's own code, and which input each is compared with. From those
// come hints, each a few changes to the world: hints.go has them for arguments and
// variables, documents.go for stdin and files, dates.go for the clock, and guesses.go
// for what the analysis did not see. queue.go says which is run next. A world that
// reaches new code (ran.go) is kept, and more hints are queued on top of it (extend.go).
package explore

import (
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

// A Search says what to explore, and how far.
type Search struct {
	Program *program.Program
	Flows   *flow.Result
	Given   sandboxscan.World
	// Worlds is the most to run. Guesses are tried only while Suspects says that they may find something.
	Worlds   int
	Suspects func() bool
	// Allows can leave some changes out, and Flat stops building on kept worlds.
	// Both are for measuring what each part of the method adds.
	Allows func(trigger.Change) bool
	Flat   bool

	Run func(...sandboxscan.World) []sandboxscan.Trace
	// Judge is given each world that was run, in an order that does not vary.
	Judge func(trigger.Trigger, sandboxscan.World, sandboxscan.Trace)
	// Ran has the code that earlier runs reached. The search adds to it.
	Ran *Ran
}

// A tool that works harder than fuelPerWorld gets fewer worlds, down to about leastWorlds.
const (
	fuelPerWorld = 10_000_000
	leastWorlds  = 16
)

// A rank says how likely a hint is to matter. The lowest goes first. The named ranks
// are two apart, since a world gets one more for each kept world that it is built on.
type rank int

const (
	// near hints are for code just past what a world was the first to reach.
	near rank = iota * 2
	// aimed hints give an input a value that the code compares it with, or make it present.
	aimed
	// likely hints rest on how tools usually work, more than on this tool's code.
	likely
	// A guess is any word in any input.
	guess
)

// A hint is some changes that are worth trying together.
type hint struct {
	changes trigger.Trigger
	rank    rank
	// site is where the code suggests it, or 0.
	site int
	// replacesLast says that it takes the place of the last change of the world that it is added to.
	replacesLast bool
}

// atMost returns the start of a list.
func atMost[T any](n int, list []T) []T { return list[:min(n, len(list))] }

type explorer struct {
	Search
	*vocabulary
	// hints are those that the module gives without being run.
	hints []hint
	queue queue
	// asked are the variables and paths that any run was seen to want.
	asked map[string]bool
	// kept are the worlds that were built on.
	kept []trigger.Trigger
}

// Explore returns how many worlds it ran, and how many of those it built on.
func (s Search) Explore(first sandboxscan.Trace) (run, kept int) {
	const batch = 4
	e := &explorer{Search: s, vocabulary: readVocabulary(s.Program, s.Flows), queue: queue{taken: map[string]bool{}}, asked: map[string]bool{}}
	e.hints = e.deriveHints()
	// Every world has the decoys, since a leak needs both its trigger and its secret.
	base := trigger.Trigger(slices.DeleteFunc(e.decoys(first), func(c trigger.Change) bool { return !e.allows(c) }))
	e.add(nil, hint{changes: base}, 0)
	for _, h := range slices.Concat(e.hintsFrom(nil, first), e.hints) {
		e.add(base, h, 0)
	}
	fuel, budget := uint64(0), max(uint64(s.Worlds)*fuelPerWorld, leastWorlds*first.Fuel)
	for run < s.Worlds && fuel < budget {
		next := e.queue.take(min(batch, s.Worlds-run), s.Suspects())
		if len(next) == 0 {
			break
		}
		worlds := make([]sandboxscan.World, len(next))
		for i, c := range next {
			worlds[i] = c.changes.Apply(s.Given)
		}
		for i, trace := range s.Run(worlds...) {
			s.Judge(next[i].changes, worlds[i], trace)
			e.buildOn(next[i], trace)
			fuel += trace.Fuel
		}
		run += len(next)
	}
	return run, len(e.kept)
}

func (e *explorer) allows(c trigger.Change) bool { return c.Check() == nil && e.Allows(c) }

// add queues the world that a hint makes of its parent.
func (e *explorer) add(parent trigger.Trigger, h hint, depth int) {
	if h.replacesLast {
		parent = parent[:len(parent)-1]
	}
	changes := parent.With(slices.DeleteFunc(slices.Clone(h.changes), func(c trigger.Change) bool { return !e.allows(c) })...)
	if len(changes) > 0 {
		e.queue.push(candidate{changes, depth}, h.rank+rank(depth))
	}
}

// buildOn keeps a world that reached new code or asked for something new, and queues
// hints on top of it. Those for what it asked for, and for the code just past what it
// reached, move up a rank, since they may pass the next condition.
func (e *explorer) buildOn(c candidate, trace sandboxscan.Trace) {
	const mostNear, mostOthers, reach = 48, 32, 600 // the last in bytes of code
	fresh, wanted := e.Ran.Add(trace.Coverage), e.hintsFrom(c.changes, trace)
	if e.Flat || len(fresh) == 0 && len(wanted) == 0 {
		return
	}
	var nearby, others []hint
	for _, h := range e.hints {
		isNear := slices.ContainsFunc(atMost(mostNear, fresh), func(s sandboxscan.Span) bool { return s.First <= h.site && h.site <= s.Last+reach })
		if isNear {
			nearby = append(nearby, hint{changes: h.changes, rank: h.rank - aimed})
		} else if h.rank <= aimed {
			others = append(others, hint{changes: h.changes, rank: likely})
		}
	}
	for i := range wanted {
		wanted[i].rank = max(near, wanted[i].rank-aimed)
	}
	// Two conditions may each reach new code, and a leak need both.
	for _, other := range e.kept[max(0, len(e.kept)-mostOthers):] {
		wanted = append(wanted, hint{changes: other, rank: aimed})
	}
	e.kept = append(e.kept, c.changes)
	for _, h := range slices.Concat(wanted, atMost(mostNear, nearby), e.extend(c.changes), atMost(mostOthers, others)) {
		e.add(c.changes, h, c.depth+1)
	}
}
