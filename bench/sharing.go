package bench

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A runStore lets the detectors of one case share the runs of a tool with a network, which are dear.
// Such runs are noisy, and a detector that repeats a world does so to see the noise. So its nth run
// in a world is another detector's nth, and never one that it has had already.
type runStore struct {
	lock sync.Mutex
	runs map[runKey]storedRun
	// room is the bytes of output that may still be kept.
	room int
}

type runKey struct {
	world string
	nth   int
}

type storedRun struct {
	trace sandboxscan.Trace
	span
}

type span struct{ start, end time.Time }

type runFunc = func(context.Context, sandboxscan.World) (sandboxscan.Trace, error)

func newRunStore() *runStore { return &runStore{runs: map[runKey]storedRun{}, room: 64 << 20} }

// examine is [examine.Run] with shared runs. The detector is charged the time that those it reused had taken.
func (s *runStore) examine(ctx context.Context, d sandboxscan.Detector, tool sandboxscan.Tool, world sandboxscan.World) (examine.Examination, error) {
	if !tool.Has(sandboxscan.Network) {
		return examine.Run(ctx, d, tool, world)
	}
	user := &runUser{store: s, fresh: tool.Run, asked: map[string]int{}}
	tool.Run = user.run
	var saved time.Duration
	detect := d.Detect
	d.Detect = func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		defer func() { saved = user.timeSaved() }() // before examine makes any run of its own
		return detect(ctx, tool, world)
	}
	seen, err := examine.Run(ctx, d, tool, world)
	seen.Detecting += saved
	return seen, err
}

func (s *runStore) keep(key runKey, trace sandboxscan.Trace, took span) {
	// The sandbox opens ports as a tool tries them, so a later run might not be refused, and a twin would differ for that alone.
	if slices.ContainsFunc(trace.Events, func(e sandboxscan.Event) bool { return e.Result == sinkhole.Refused }) {
		return
	}
	if trace.End.Status == sandboxscan.Stopped { // the machine may only have been busy
		return
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	size := outputs.Size(trace)
	if size <= s.room {
		s.room -= size
		s.runs[key] = storedRun{deepCopy(trace), took}
	}
}

// A runUser is one detector's use of a store, whose lock guards it.
type runUser struct {
	store  *runStore
	fresh  runFunc
	asked  map[string]int
	reused []span
}

func (u *runUser) run(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
	id, err := identify(world)
	if err != nil || ctx.Err() != nil {
		return u.fresh(ctx, world)
	}
	key, stored, found := u.next(id)
	if found {
		return deepCopy(stored.trace), nil
	}
	start := time.Now()
	trace, err := u.fresh(ctx, world)
	if err == nil && ctx.Err() == nil {
		u.store.keep(key, trace, span{start, time.Now()})
	}
	return trace, err
}

// next counts a run in a world, and returns the stored one that can stand for it.
func (u *runUser) next(world string) (key runKey, stored storedRun, found bool) {
	u.store.lock.Lock()
	defer u.store.lock.Unlock()
	key = runKey{world, u.asked[world]}
	u.asked[world]++
	stored, found = u.store.runs[key]
	if found {
		u.reused = append(u.reused, stored.span)
	}
	return key, stored, found
}

// timeSaved counts once the time in which reused runs went on side by side.
func (u *runUser) timeSaved() (total time.Duration) {
	u.store.lock.Lock()
	defer u.store.lock.Unlock()
	slices.SortFunc(u.reused, func(a, b span) int { return a.start.Compare(b.start) })
	var counted time.Time
	for _, s := range u.reused {
		if s.start.After(counted) {
			counted = s.start
		}
		if s.end.After(counted) {
			total, counted = total+s.end.Sub(counted), s.end
		}
	}
	return total
}

// identify returns a name that is equal for equal worlds.
func identify(world sandboxscan.World) (string, error) {
	encoded, err := json.Marshal(world)
	return digest.Of(encoded), err
}
