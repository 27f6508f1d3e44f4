package twin

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// Runs are compared one after another, since each finding changes what is looked for next. But
// most need just one twin run, and those can be made side by side beforehand.

// runsAhead stands before a tool, and gives each run that was started early to the first who asks for its world.
type runsAhead struct {
	fresh   runFunc
	lock    sync.Mutex
	started map[[sha256.Size]byte]awaitedRun // by identity
}

type awaitedRun = func() (sandboxscan.Trace, error)

func newRunsAhead(fresh runFunc) *runsAhead {
	return &runsAhead{fresh: fresh, started: map[[sha256.Size]byte]awaitedRun{}}
}

func (a *runsAhead) run(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
	if await := a.take(world); await != nil {
		return await()
	}
	return a.fresh(ctx, world)
}

func (a *runsAhead) keep(world sandboxscan.World, await awaitedRun) {
	a.lock.Lock()
	defer a.lock.Unlock()
	a.started[identity(world)] = await
}

func (a *runsAhead) take(world sandboxscan.World) (await awaitedRun) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if len(a.started) > 0 {
		key := identity(world)
		await = a.started[key]
		delete(a.started, key)
	}
	return await
}

// WithHeadStart returns a tool that runs the [FirstTwin] of its first probed world beside that
// world, on a processor that would be idle. Call wait when done with the tool.
func WithHeadStart(tool sandboxscan.Tool) (_ sandboxscan.Tool, wait func()) {
	var starting sync.Once
	var running crash.Group
	ahead := newRunsAhead(tool.Run)
	tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		if world.Probe == sandboxscan.ReportingProbe {
			starting.Do(func() {
				twin := FirstTwin(world)
				await := sync.OnceValues(func() (sandboxscan.Trace, error) { return ahead.fresh(ctx, twin) })
				ahead.keep(twin, await)
				running.Go(func() { _, _ = await() }) // whoever takes the run gets its error
			})
		}
		return ahead.run(ctx, world)
	}
	return tool, running.Wait
}

// FirstWanted returns the twin world that [Tester.Compare] would run first for a world and its base run.
// It returns none if that is not worth running ahead.
func (t *Tester) FirstWanted(world sandboxscan.World, trace sandboxscan.Trace) []sandboxscan.World {
	const mostFiles, mostBytes = 1000, 1 << 20 // since a world is hashed, to be known again
	if t.work != nil || !t.tool.Has(sandboxscan.RepeatableRuns) || len(world.Files) > mostFiles || worlds.FileBytes(world) > mostBytes {
		return nil
	}
	restore := t.setAsideUnread(trace)
	defer restore()
	if len(t.silent) == 0 || t.Exhausted() {
		return nil
	}
	return []sandboxscan.World{with(world, wholeTwins(t.silent, 1)...)}
}

// RunAhead runs worlds for which this tester, or one that is made from it, is about to ask.
// It forgets any earlier ones that were not asked for.
func (t *Tester) RunAhead(wanted []sandboxscan.World) {
	clear(t.ahead.started)
	if len(wanted) < 2 {
		return
	}
	for i, trace := range t.RunAll(wanted...) {
		t.ahead.keep(wanted[i], func() (sandboxscan.Trace, error) { return trace, nil })
	}
}
