// Package twin finds which secrets reach a tool's output, by changing them and
// running it again. docs/twin.md describes the method.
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
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
)

// maxFlows is how many secrets are looked into. A tool that prints a thousand
// files need not be run for each.
const maxFlows = 40

// mostAtOnce bounds the runs under way, since each may take the whole memory limit.
const mostAtOnce = 4

// A Dependence is a secret on which the output depends.
type Dependence struct {
	Secret *Secret
	// Leak is false for influence: the output shows only a few facts.
	Leak bool
	// Difference has the run with the secret as given first, and a twin second.
	outputs.Difference
	// Bytes spans the bytes that are known to leak.
	Bytes sandboxscan.Span
	// Layers are the encodings that explain the leak. Recognised says that the
	// secret was found beneath them, and not only inferred.
	Layers     []string
	Recognised bool
	// OnlyInTwin says that only a value of another format was seen to leak.
	OnlyInTwin bool
}

// A Tester compares runs of one tool, in worlds that have the same secrets. It
// remembers what it has found, and does not look for it again.
type Tester struct {
	ctx  context.Context
	tool sandboxscan.Tool
	// err is shared with the testers that are made from this one.
	err *error

	// The secrets that do not leak so far, by whether they have influence.
	silent, influential []*Secret
	// room is how many more may be looked into. Below zero, the search has stopped.
	room        int
	shiftsNoise map[form]bool

	// CouldFlow, if set, has side effects on random numbers told from leaks.
	// It says whether any code could take a secret to an output.
	CouldFlow func() bool
}

// NewTester returns a tester for the secrets of a world.
func NewTester(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) *Tester {
	return &Tester{ctx: ctx, tool: tool, err: new(error), silent: Secrets(world), room: maxFlows, shiftsNoise: map[form]bool{}}
}

// For returns a tester for another world, which may have other secrets. It
// starts from what t has found, and adds no flow to that.
func (t *Tester) For(world sandboxscan.World, leaked map[string]bool) *Tester {
	other := &Tester{ctx: t.ctx, tool: t.tool, err: t.err, room: maxFlows, shiftsNoise: t.shiftsNoise, CouldFlow: t.CouldFlow}
	other.silent = slices.DeleteFunc(secretsOf(world, slices.Concat(t.silent, t.influential)), func(s *Secret) bool {
		influential := slices.ContainsFunc(t.influential, func(old *Secret) bool { return old.Source == s.Source })
		if influential && !leaked[s.Source] {
			other.influential = append(other.influential, s)
		}
		return influential || leaked[s.Source]
	})
	return other
}

// Err returns the first error of any run. After one, the tester finds nothing.
func (t *Tester) Err() error { return *t.err }

// Exhausted reports whether there were more secrets to look into than it would.
func (t *Tester) Exhausted() bool { return t.room < 0 }

// RunAll runs the tool in several worlds at once.
func (t *Tester) RunAll(worlds ...sandboxscan.World) []sandboxscan.Trace {
	traces := make([]sandboxscan.Trace, len(worlds))
	if t.Err() != nil {
		return traces
	}
	var group errgroup.Group
	group.SetLimit(min(mostAtOnce, runtime.GOMAXPROCS(0)))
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

// A comparison is a world and its run, against which twins are held.
type comparison struct {
	*Tester
	world sandboxscan.World
	base  observation
	noise func() []bool
	timed *timing
	// filter is for a noisy tool.
	filter *filter
}

func (c *comparison) run(world sandboxscan.World) observation {
	if trace := c.RunAll(world)[0]; c.Err() == nil {
		return c.observe(world, trace)
	}
	return c.base
}

func (c *comparison) runWholeTwin(secrets []*Secret, n int) observation {
	return c.run(with(c.world, secrets, func(s *Secret) string { return s.wholeTwin(n) }))
}

// Compare returns the new flows in a world, whose run is given.
func (t *Tester) Compare(world sandboxscan.World, trace sandboxscan.Trace) []Dependence {
	if trace.Conversation != nil || !t.tool.Has(sandboxscan.RepeatableRuns) {
		return t.compareParts(world, trace)
	}
	c := &comparison{Tester: t, world: world}
	return t.remember(c.compare(trace))
}

func (c *comparison) compare(trace sandboxscan.Trace) (flows []Dependence) {
	c.timed = c.findTiming(trace)
	c.base = c.observe(c.world, trace)
	c.noise = sync.OnceValue(c.findNoise)
	flows = c.recheckInfluential()
	for _, s := range c.findGuilty(c.silent) {
		if flow, found := c.classify(s); found && c.Err() == nil {
			flows = append(flows, flow)
		}
	}
	return flows
}

func (t *Tester) remember(flows []Dependence) []Dependence {
	for _, flow := range flows {
		isIt := func(s *Secret) bool { return s == flow.Secret }
		t.silent, t.influential = slices.DeleteFunc(t.silent, isIt), slices.DeleteFunc(t.influential, isIt)
		if !flow.Leak {
			t.influential = append(t.influential, flow.Secret)
		}
	}
	return flows
}

// recheckInfluential looks for a leak of secrets that so far have only
// influence. Their twins differ from the run, but not much from each other.
func (c *comparison) recheckInfluential() (leaks []Dependence) {
	if len(c.influential) == 0 {
		return nil
	}
	first := c.runWholeTwin(c.influential, 1)
	if first.same(c.base) || first.same(c.runWholeTwin(c.influential, 2)) && len(decode.Find(c.base.trace, Shapes(c.influential)...)) == 0 {
		return nil
	}
	for _, s := range c.influential {
		if flow, _ := c.classify(s); flow.Leak && c.Err() == nil {
			leaks = append(leaks, flow)
		}
	}
	return leaks
}

// findGuilty returns the secrets whose twins change the output. It takes one
// run to clear them all. Those that can be seen in that run need no search.
func (c *comparison) findGuilty(secrets []*Secret) []*Secret {
	if len(secrets) == 0 || c.Exhausted() {
		return nil
	}
	values, valueOf := make([]shape.Shape, len(secrets)), map[*Secret]string{}
	for i, s := range secrets {
		valueOf[s] = s.wholeTwin(1)
		values[i] = s.With(valueOf[s])
	}
	twin := c.run(with(c.world, secrets, func(s *Secret) string { return valueOf[s] }))
	if twin.same(c.base) {
		return nil
	}
	var seen []*Secret
	for _, match := range decode.Find(twin.trace, values...) {
		if c.room--; !c.Exhausted() {
			seen = append(seen, secrets[match.Secret])
		}
	}
	rest := slices.DeleteFunc(slices.Clone(secrets), func(s *Secret) bool { return slices.Contains(seen, s) })
	differs := func(some []*Secret) bool { return !c.runWholeTwin(some, 1).same(c.base) }
	return append(seen, c.bisect(rest, len(seen) == 0, differs)...)
}

// bisect finds each secret that has an effect, in about log n runs for each.
// Known says that the group as a whole has one.
func (c *comparison) bisect(secrets []*Secret, known bool, differs func([]*Secret) bool) []*Secret {
	if len(secrets) == 0 || c.Exhausted() || !known && !differs(secrets) {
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

// ComparePresence finds secrets whose presence or length shows, which twins,
// being there and as long, cannot. It stops after a few, and is for a tool with no noise.
func (t *Tester) ComparePresence(world sandboxscan.World, trace sandboxscan.Trace) (flows []Dependence) {
	const few = 3
	c := &comparison{Tester: &Tester{ctx: t.ctx, tool: t.tool, err: t.err, room: few - 1}, world: world, base: observe(trace)}
	differs := func(some []*Secret) bool { return !c.run(without(world, some)).same(c.base) }
	for _, s := range c.bisect(t.silent, false, differs) {
		if absent := c.run(without(world, []*Secret{s})); !absent.same(c.base) {
			flows = append(flows, Dependence{Secret: s, Difference: c.base.difference(absent)})
		}
	}
	return flows
}
