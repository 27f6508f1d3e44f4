package bench

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
)

// Progress is how far the furthest of a detector's runs got, as in [sandboxscan.Progress].
type Progress struct {
	Reached   bool `json:"reached"`
	Triggered bool `json:"triggered"`
}

// triedWorlds are those in which the dynamic detectors ran one case. It is nil if there is no canary to ask.
type triedWorlds struct {
	of        sandboxscan.Case
	detectors []string

	lock sync.Mutex
	// byGist has one world for all those with the same [gist].
	byGist map[string]*triedWorld
}

type triedWorld struct {
	sandboxscan.World
	gist string
	by   []string
}

func newTriedWorlds(c sandboxscan.Case) *triedWorlds {
	if c.Canary == nil || len(c.Labels) == 0 {
		return nil
	}
	return &triedWorlds{of: c, byGist: map[string]*triedWorld{}}
}

// watch returns a detector whose worlds are recorded.
func (t *triedWorlds) watch(d sandboxscan.Detector) sandboxscan.Detector {
	if t == nil || d.Approach != sandboxscan.Dynamic {
		return d
	}
	t.detectors = append(t.detectors, d.Name)
	detect := d.Detect
	d.Detect = func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		run := tool.Run
		tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
			trace, err := run(ctx, world)
			if err == nil {
				t.add(d.Name, world)
			}
			return trace, err
		}
		return detect(ctx, tool, world)
	}
	return d
}

func (t *triedWorlds) add(detector string, world sandboxscan.World) {
	id, err := identify(gist(world))
	if err != nil {
		return
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	tried := t.byGist[id]
	if tried == nil {
		tried = &triedWorld{World: world.Clone(), gist: id}
		t.byGist[id] = tried
	} else if changedSecrets(world, t.of.World) < changedSecrets(tried.World, t.of.World) {
		tried.World = world.Clone() // a world stands for its twins, whichever ran first
	}
	if !slices.Contains(tried.by, detector) {
		tried.by = append(tried.by, detector)
	}
}

// gist leaves out of a world the values of its secrets, and whether its probe reports.
func gist(world sandboxscan.World) sandboxscan.World {
	w := world.Clone()
	if w.Probe == sandboxscan.ReportingProbe {
		w.Probe = sandboxscan.SteeringProbe
	}
	for i, v := range w.Env {
		if v.Secret {
			w.Env[i].Value = ""
		}
	}
	for i, f := range w.Files {
		if f.Secret {
			w.Files[i].Content = nil
		}
	}
	for i := range w.Args {
		if slices.Contains(w.SecretArgs, i) {
			w.Args[i] = ""
		}
	}
	return w
}

// changedSecrets counts the secrets of the given world that another does not have as they were.
func changedSecrets(world, given sandboxscan.World) (changed int) {
	for _, v := range given.Env {
		if v.Secret && !slices.Contains(world.Env, v) {
			changed++
		}
	}
	for _, f := range given.Files {
		if f.Secret && !slices.ContainsFunc(world.Files, func(other sandboxscan.File) bool { return bytes.Equal(other.Content, f.Content) }) {
			changed++
		}
	}
	for i, arg := range given.Args {
		if slices.Contains(given.SecretArgs, i) && !slices.Contains(world.Args, arg) {
			changed++
		}
	}
	return changed
}

// askCanary returns how far each detector got, and the canary's first error. It asks about
// a world only while a detector that ran it is not yet known to have triggered the case.
func (t *triedWorlds) askCanary(ctx context.Context) (progress map[string]Progress, failure string) {
	if t == nil || len(t.detectors) == 0 {
		return nil, ""
	}
	progress = map[string]Progress{}
	for _, detector := range t.detectors {
		progress[detector] = Progress{}
	}
	for _, world := range t.likeliestFirst() {
		if ctx.Err() != nil || !slices.ContainsFunc(world.by, func(detector string) bool { return !progress[detector].Triggered }) {
			continue
		}
		var got sandboxscan.Progress
		err := crash.AsError("the canary", func() (err error) {
			got, err = t.of.Canary(ctx, world.World)
			return err
		})
		if err != nil {
			failure = cmp.Or(failure, err.Error())
			continue
		}
		for _, detector := range world.by {
			before := progress[detector]
			progress[detector] = Progress{before.Reached || got >= sandboxscan.Reached, before.Triggered || got >= sandboxscan.Triggered}
		}
	}
	return progress, failure
}

// likeliestFirst starts with the worlds that answer for the most detectors. Among those, one
// that has more in it can meet more conditions. It returns copies, since a detector may have left runs going.
func (t *triedWorlds) likeliestFirst() (all []triedWorld) {
	t.lock.Lock()
	defer t.lock.Unlock()
	for _, tried := range t.byGist {
		all = append(all, *tried)
	}
	size := func(w triedWorld) int {
		return len(w.Env) + len(w.Args) + len(w.Files) + len(w.Replies) + len(w.Script.Steps) + len(w.Script.Words)
	}
	slices.SortFunc(all, func(a, b triedWorld) int {
		return cmp.Or(len(b.by)-len(a.by), size(b)-size(a), strings.Compare(a.gist, b.gist))
	})
	return all
}
