package scan

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
)

// examine returns the examination that gives the verdict, and the one that may
// be quoted. With secrets to hide, the second is of the stand-in world, where
// the detector is run only if there is a finding to quote.
func (s scanner) examine(ctx context.Context, tool sandboxscan.Tool) (actual, quoted examine.Examination, err error) {
	if !s.usesStandIn() {
		actual, err = examine.Run(ctx, s.Detector, tool, s.World)
		return actual, actual, err
	}
	standInRun := sync.OnceValues(func() (sandboxscan.Trace, error) { return tool.Run(ctx, s.standIn.World) })
	// Started now, so that a tool that hangs is not waited for twice.
	go standInRun()
	actual, err = examine.Run(ctx, s.Detector, tool, s.World)
	trace, standInErr := standInRun()
	if err != nil || standInErr != nil || !slices.ContainsFunc(actual.Findings, func(f sandboxscan.Finding) bool { return !isStatic(f) }) {
		if quoted.Trace = &trace; trace.Conversation != nil {
			quoted.Sightings.Add(s.standIn.World, trace)
		}
		return actual, quoted, cmp.Or(err, standInErr)
	}
	reusing, reused := tool, new(atomic.Bool)
	reusing.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		// Only once, since a noisy tool is run again to see what varies.
		if reflect.DeepEqual(world, s.standIn.World) && !reused.Swap(true) {
			return trace, nil
		}
		return tool.Run(ctx, world)
	}
	quoted, err = examine.Run(ctx, s.Detector, reusing, s.standIn.World)
	return actual, quoted, err
}

func (s scanner) usesStandIn() bool {
	return s.standIn != nil && s.Detector.Approach != sandboxscan.Static
}
