package scan

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
)

// examine returns the examination that gives the verdict, and the one that may
// be quoted. With secrets to hide, the second is of the stand-in world, where
// the detector is run only if there is a finding or an act to quote. It adds to the target's record.
func (s scanner) examine(ctx context.Context, tool sandboxscan.Tool) (actual, quoted examine.Examination, err error) {
	ofActual := newRecorder(s.World)
	tool = ofActual.watch(tool)
	if !s.usesStandIn() {
		actual, err = examine.Run(ctx, s.Detector, tool, s.World)
		s.keep(ofActual, nil)
		return actual, actual, err
	}
	ofQuoted := newRecorder(s.standIn.World)
	tool = ofQuoted.watch(tool)
	defer func() { s.keep(ofQuoted, ofQuoted.lacks(ofActual)) }()
	// Started now, so that a tool that hangs is not waited for twice.
	standInRun := sync.OnceValues(func() (*examine.GivenRun, error) { return examine.RunGiven(ctx, tool, s.standIn.World) })
	go standInRun()
	actual, err = examine.Run(ctx, s.Detector, tool, s.World)
	given, standInErr := standInRun()
	if err != nil || standInErr != nil {
		return actual, quoted, cmp.Or(err, standInErr)
	}
	if slices.ContainsFunc(actual.Findings, func(f sandboxscan.Finding) bool { return !isStatic(f) }) || len(ofQuoted.lacks(ofActual)) > 0 {
		quoted, err = examine.Resume(ctx, s.Detector, tool, s.standIn.World, given)
		return actual, quoted, err
	}
	quoted.Given = given
	quoted.Sightings.Add(s.standIn.World, given.Trace)
	return actual, quoted, nil
}

func (s scanner) usesStandIn() bool {
	return s.standIn != nil && s.Detector.Approach != sandboxscan.Static
}
