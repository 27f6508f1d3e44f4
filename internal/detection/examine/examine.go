// Package examine puts one detector to one tool. Both scan and bench go
// through it, so the bench measures what a scan runs.
package examine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/base/timing"
)

// An Examination is a detector's answer, and what we saw it do to get there.
type Examination struct {
	// Result is inconclusive, whatever the detector said, if Given has a shortfall.
	sandboxscan.Result
	// Given is nil if the detector never ran the tool.
	Given *GivenRun
	Runs  int
	// Preparing is the time that the sandbox took to ready the tool, and Detecting the rest.
	Preparing, Detecting time.Duration
	Sightings
}

// Run asks a detector about a tool. A detector's panic is returned as an error.
func Run(ctx context.Context, detector sandboxscan.Detector, tool sandboxscan.Tool, world sandboxscan.World) (Examination, error) {
	return Resume(ctx, detector, tool, world, nil)
}

// Resume is [Run] for a caller that has made the given run already.
func Resume(ctx context.Context, detector sandboxscan.Detector, tool sandboxscan.Tool, world sandboxscan.World, given *GivenRun) (Examination, error) {
	w := &watcher{world: world, made: given}
	if given != nil {
		w.seen.Sightings.Add(world, given.Trace)
	}
	var result sandboxscan.Result
	var err error
	preparing, detecting := timing.Measure(context.WithValue(ctx, watcherKey{}, w), func(ctx context.Context) {
		err = crash.AsError("detector "+detector.Name, func() (err error) {
			result, err = detector.Detect(ctx, w.watch(tool), world.Clone())
			return err
		})
	})
	w.lock.Lock() // since a detector may have left runs going
	seen := w.seen
	w.lock.Unlock()
	seen.Preparing, seen.Detecting = preparing, detecting
	if err == nil {
		result.Findings, err = signed(result.Findings, detector.Name)
	}
	// A detector that is not ours cannot say which run was the given one, so we make that ourselves.
	if err == nil && seen.Given == nil && seen.Runs > 0 {
		seen.Given, err = makeGivenRun(ctx, tool, world)
	}
	if err != nil {
		return seen, err
	}
	seen.Result = result
	if seen.FellShort() {
		seen.Inconclusive = "the tool " + seen.Given.Shortfall.String()
	}
	return seen, nil
}

// FellShort reports whether the tool was run in the given world, and not really exercised.
func (e Examination) FellShort() bool { return e.Given != nil && e.Given.Shortfall != Shortfall{} }

// signed returns a copy of a detector's findings that has its name in each.
func signed(findings []sandboxscan.Finding, detector string) ([]sandboxscan.Finding, error) {
	findings = slices.Clone(findings)
	for i, finding := range findings {
		if !finding.Severity.AtLeast(sandboxscan.Note) {
			return nil, fmt.Errorf("detector %s gave a finding whose severity, %q, is not note, warning or error", detector, finding.Severity)
		}
		findings[i].Detector = detector
	}
	return findings, nil
}

// A watcher stands between a detector and its tool, so that we need not take
// the detector's word for what the runs did.
type watcher struct {
	world sandboxscan.World
	// made is the given run, if the caller had it.
	made *GivenRun

	lock sync.Mutex
	seen Examination
}

type watcherKey struct{}

func (w *watcher) watch(tool sandboxscan.Tool) sandboxscan.Tool {
	run := tool.Run
	tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		trace, err := run(ctx, world)
		w.lock.Lock()
		defer w.lock.Unlock()
		w.seen.Runs++
		if trace.Conversation != nil && hasSameSecrets(world, w.world) {
			w.seen.Sightings.Add(world, trace)
		}
		return trace, err
	}
	return tool
}
