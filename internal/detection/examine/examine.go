// Package examine puts one detector to one tool. Both scan and bench go
// through it, so the bench measures what a scan runs.
package examine

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/sandboxscan/sandboxscan"
)

// An Examination is a detector's answer, and what we saw it do to get there.
type Examination struct {
	// Result is inconclusive, whatever the detector said, if the run in the
	// given world did not really exercise the tool.
	sandboxscan.Result
	// Trace is of the run in the given world, if there was one.
	Trace *sandboxscan.Trace
	Runs  int
	Sightings
}

// Run asks a detector about a tool. A detector's panic is returned as an error.
func Run(ctx context.Context, detector sandboxscan.Detector, tool sandboxscan.Tool, given sandboxscan.World) (Examination, error) {
	var (
		lock sync.Mutex
		seen Examination
	)
	watched := tool
	watched.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		trace, err := tool.Run(ctx, world)
		lock.Lock()
		defer lock.Unlock()
		seen.Runs++
		if err == nil && seen.Trace == nil && reflect.DeepEqual(world, given) {
			seen.Trace = &trace
		}
		if trace.Conversation != nil && isAsGiven(world, given) {
			seen.Sightings.Add(world, trace)
		}
		return trace, err
	}
	result, err := detect(ctx, detector, watched, given.Clone())

	lock.Lock()
	defer lock.Unlock()
	if err != nil {
		return Examination{Runs: seen.Runs}, err
	}
	result.Findings = slices.Clone(result.Findings)
	for i, finding := range result.Findings {
		if !finding.Severity.AtLeast(sandboxscan.Note) {
			return Examination{Runs: seen.Runs}, fmt.Errorf("detector %s gave a finding whose severity, %q, is not note, warning or error", detector.Name, finding.Severity)
		}
		result.Findings[i].Detector = detector.Name
	}
	if seen.Trace != nil && Shortfall(*seen.Trace) != "" {
		result.Inconclusive = "the tool " + Shortfall(*seen.Trace)
	}
	seen.Result = result
	return seen, nil
}

func detect(ctx context.Context, detector sandboxscan.Detector, tool sandboxscan.Tool, world sandboxscan.World) (result sandboxscan.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("detector %s crashed: %v", detector.Name, cause)
		}
	}()
	return detector.Detect(ctx, tool, world)
}
