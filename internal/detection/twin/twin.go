package twin

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// mostGuilty is how many secrets that change the output are looked into. A tool
// that prints a thousand files need not be run for each.
const mostGuilty = 40

// mostAtOnce bounds the runs under way, since each may take the whole memory limit.
const mostAtOnce = 4

// A Dependence says that the output depends on a secret.
type Dependence struct {
	Secret *Secret
	// Leak is false for influence: the output shows only a few facts.
	Leak bool
	// Difference has the base run first, and a twin run second.
	outputs.Difference
	// Bytes spans the bytes that are known to leak.
	Bytes sandboxscan.Span
	// Layers are the encodings that explain the leak. Recognised says that the
	// secret was found beneath them, and not only inferred by counting.
	Layers     []string
	Recognised bool
	// OnlyInTwin says that only a value of another format was seen to leak.
	OnlyInTwin bool
	// InName says that the host is one whose name changes with the secret.
	InName bool
}

// A Tester compares runs of one tool, in worlds that have the same secrets. It
// remembers what it has found, and does not look for it again.
type Tester struct {
	ctx  context.Context
	tool sandboxscan.Tool
	// ahead is set only in a tester from [NewTester], though the others use it through the tool.
	ahead *runsAhead
	// err is shared with the testers that are made from this one.
	err *error
	// known has the secrets of the first world by their sources. It is shared too, and never changed.
	known map[string]*Secret

	// Silent secrets have had no effect so far, and influential ones only
	// influence. A secret that has leaked is in neither list.
	silent, influential []*Secret
	// room is how many more guilty secrets may be looked into. Below zero, the search has stopped.
	room int
	// shiftsRandom has the secrets that were found only to shift random numbers.
	shiftsRandom map[secretInRun]bool

	// CouldFlow says whether any of the tool's code could take a secret to an
	// output. If it is nil, random numbers that shift widely count as a leak.
	CouldFlow func() bool

	// The fields below are for a server with a network. Expects says whether a secret is meant for a host or a file.
	Expects func(sandboxscan.World, *Secret, sandboxscan.Sink) bool
	// work is nil until [Tester.Budget]. hosts, if set, chooses the only places to look at.
	work  *work
	hosts func(string) bool
}

// NewTester returns a tester for the secrets of a world.
func NewTester(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) *Tester {
	secrets, ahead := Secrets(world), newRunsAhead(tool.Run)
	tool.Run = ahead.run
	return &Tester{ctx: ctx, tool: tool, ahead: ahead, err: new(error), known: bySource(secrets), silent: secrets, room: mostGuilty, shiftsRandom: map[secretInRun]bool{}}
}

// For returns a tester for another world, which may have other secrets. It leaves
// out the sources in skipped, and knows which secrets have influence in t. What it
// finds does not change t's lists.
func (t *Tester) For(world sandboxscan.World, skipped map[string]bool) *Tester {
	other := &Tester{ctx: t.ctx, tool: t.tool, err: t.err, known: t.known, room: mostGuilty, shiftsRandom: t.shiftsRandom, CouldFlow: t.CouldFlow, Expects: t.Expects, work: t.work}
	for _, s := range t.Secrets(world) {
		switch {
		case skipped[s.Source]:
		case slices.ContainsFunc(t.influential, func(old *Secret) bool { return old.Source == s.Source }):
			other.influential = append(other.influential, s)
		default:
			other.silent = append(other.silent, s)
		}
	}
	return other
}

// Err returns the first error of any run. After one, the tester finds nothing.
func (t *Tester) Err() error { return *t.err }

// Exhausted reports whether the search stopped because too many secrets change the output.
func (t *Tester) Exhausted() bool { return t.room < 0 }

// RunAll runs the tool in several worlds at once.
func (t *Tester) RunAll(worlds ...sandboxscan.World) []sandboxscan.Trace {
	traces := make([]sandboxscan.Trace, len(worlds))
	// The budget is looked at between batches, so that it does not matter how many runs are made at once.
	if t.Err() == nil && t.work != nil && t.work.left.Load() < 0 {
		*t.err = ErrOverBudget
	}
	if t.Err() != nil {
		return traces
	}
	var group errgroup.Group
	atOnce := runtime.GOMAXPROCS(0)
	if t.work != nil {
		atOnce++ // since a server's run often waits
	}
	group.SetLimit(min(mostAtOnce, atOnce))
	for i, world := range worlds {
		group.Go(func() error {
			return crash.AsError("a run", func() (err error) {
				traces[i], err = t.tool.Run(t.ctx, world)
				return err
			})
		})
	}
	*t.err = group.Wait()
	return traces
}

// A comparison is a world and its base run, with which twin runs are compared.
type comparison struct {
	*Tester
	world sandboxscan.World
	base  observation
	// randomWords calls findRandomWords once, when first needed.
	randomWords func() []bool
	// timing is nil unless the tool prints times that move with its work.
	timing timing
	// filter is nil unless the tool's runs are not repeatable.
	filter *noiseFilter
}

// run returns the base run after an error, so that nothing more is found.
func (c *comparison) run(world sandboxscan.World) observation {
	trace := c.RunAll(world)[0]
	if c.Err() != nil {
		return c.base
	}
	return c.observe(world, trace)
}

// Compare returns the dependences in a world that are not known yet. Trace is the base run.
func (t *Tester) Compare(world sandboxscan.World, trace sandboxscan.Trace) (found []Dependence) {
	if t.work != nil {
		return t.comparePlaces(world, trace)
	}
	restore := t.setAsideUnread(trace)
	defer restore()
	var silent, influential []*Secret
	for _, group := range inGroups(t.silent) {
		t.silent = group
		found = append(found, t.compareGroup(world, trace)...)
		// Those that have influence are looked at with the first group alone.
		silent, influential, t.influential = append(silent, t.silent...), append(influential, t.influential...), nil
	}
	t.silent, t.influential = silent, influential
	return found
}

func (t *Tester) compareGroup(world sandboxscan.World, trace sandboxscan.Trace) []Dependence {
	if trace.Conversation != nil || !t.tool.Has(sandboxscan.RepeatableRuns) {
		return t.compareParts(world, trace)
	}
	c := &comparison{Tester: t, world: world}
	found := c.compare(trace)
	t.remember(found)
	return found
}

func (c *comparison) compare(trace sandboxscan.Trace) []Dependence {
	c.timing = c.findTiming(trace)
	c.base = c.observe(c.world, trace)
	c.randomWords = sync.OnceValue(c.findRandomWords)
	found := c.recheckInfluential()
	for _, s := range c.findGuilty(c.silent) {
		if d, ok := c.classify(s); ok && c.Err() == nil {
			found = append(found, d)
		}
	}
	return found
}

// remember moves each secret to the list that now fits it.
func (t *Tester) remember(found []Dependence) {
	for _, d := range found {
		isIt := func(s *Secret) bool { return s == d.Secret }
		t.silent, t.influential = slices.DeleteFunc(t.silent, isIt), slices.DeleteFunc(t.influential, isIt)
		if !d.Leak {
			t.influential = append(t.influential, d.Secret)
		}
	}
}

// recheckInfluential looks for a leak of secrets that so far have only influence.
// That their twins differ from the base run is no news. They are classified again
// only if two twins differ from each other too, or a secret shows in the base run.
func (c *comparison) recheckInfluential() (leaks []Dependence) {
	if len(c.influential) == 0 {
		return nil
	}
	first := c.runWith(wholeTwins(c.influential, 1)...)
	if first.same(c.base) {
		return nil
	}
	second := c.runWith(wholeTwins(c.influential, 2)...)
	if first.same(second) && len(decode.Find(c.base.trace, Shapes(c.influential)...)) == 0 {
		return nil
	}
	for _, s := range c.influential {
		if d, _ := c.classify(s); d.Leak && c.Err() == nil {
			leaks = append(leaks, d)
		}
	}
	return leaks
}

// findGuilty returns the secrets whose twins change the output. One run clears
// them all if none does. A twin that can be recognised in that run needs no search.
func (c *comparison) findGuilty(secrets []*Secret) []*Secret {
	if len(secrets) == 0 || c.Exhausted() {
		return nil
	}
	twins := wholeTwins(secrets, 1)
	run := c.runWith(twins...)
	if run.same(c.base) {
		return nil
	}
	var seen []*Secret
	for _, match := range decode.Find(run.trace, Shapes(twins)...) {
		c.room--
		if !c.Exhausted() {
			seen = append(seen, secrets[match.Secret])
		}
	}
	rest := slices.DeleteFunc(slices.Clone(secrets), func(s *Secret) bool { return slices.Contains(seen, s) })
	differs := func(some []*Secret) bool { return !c.runWith(wholeTwins(some, 1)...).same(c.base) }
	return append(seen, c.bisect(rest, len(seen) == 0, differs)...)
}

// bisect finds each secret that has an effect, in about log n runs for each.
// Differs makes one such run. Known says that some secret of the group has an
// effect, which saves the run for the group as a whole.
func (c *comparison) bisect(secrets []*Secret, known bool, differs func([]*Secret) bool) []*Secret {
	if len(secrets) == 0 || c.Exhausted() {
		return nil
	}
	guilty := known || differs(secrets)
	if !guilty {
		return nil
	}
	if len(secrets) == 1 {
		c.room--
		return secrets
	}
	// The user's secrets are far likelier than the decoys, so they are split off first.
	middle := slices.IndexFunc(secrets, func(s *Secret) bool { return s.Decoy })
	if middle <= 0 {
		middle = len(secrets) / 2
	}
	left := c.bisect(secrets[:middle], false, differs)
	return slices.Concat(left, c.bisect(secrets[middle:], len(left) == 0, differs))
}

// ComparePresence finds secrets whose presence or length shows, by running the tool
// without them. Twins cannot, since a twin is present too, and just as long. It
// stops after a few, and needs a tool whose runs are repeatable.
func (t *Tester) ComparePresence(world sandboxscan.World, trace sandboxscan.Trace) (found []Dependence) {
	const few = 3
	c := &comparison{Tester: &Tester{ctx: t.ctx, tool: t.tool, err: t.err, room: few - 1}, world: world, base: observe(trace)}
	differs := func(some []*Secret) bool { return !c.run(without(world, some...)).same(c.base) }
	for _, s := range c.bisect(t.silent, false, differs) {
		absent := c.run(without(world, s))
		if !absent.same(c.base) {
			found = append(found, Dependence{Secret: s, Difference: c.base.difference(absent)})
		}
	}
	return found
}

// runWith makes a run with some twins in place of their secrets.
func (c *comparison) runWith(twins ...*Secret) observation { return c.run(with(c.world, twins...)) }
