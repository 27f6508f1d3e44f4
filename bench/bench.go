// Package bench measures detectors against labelled cases. It is the only
// package that sees both a label and a finding.
//
// Build cases with package corpus, take detectors from package detect or write
// your own, and give both to [Run]. Read the [Report], or write it out with
// [Report.Write].
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sandboxscan/sandboxscan"
)

// Options say how to run a bench. The zero value is ready to use.
type Options struct {
	// Jobs is how many cases run at once. Zero means one for each processor.
	Jobs int
	// Guard also puts the guard in front of each MCP case that is a WASI module, and fills in [Report.Guard].
	Guard bool
	// Partial says that the cases are only a part of a bench, whose reports [Merge] will join.
	Partial bool
	// Progress, if set, is called after each case, one call at a time.
	Progress func(done, total int)
}

// Run puts every detector to every case. A detector that fails on a case, or
// crashes, is inconclusive there, and the case stays in its tables. A case that
// was not built is listed in [Report.LeftOut]. It is an error if none was built,
// a module cannot be read, or a detector is incomplete or has another's name.
func Run(ctx context.Context, cases []sandboxscan.Case, detectors []sandboxscan.Detector, options Options) (*Report, error) {
	if err := checkDetectors(detectors); err != nil {
		return nil, err
	}
	if err := checkBuilt(cases); err != nil && !options.Partial {
		return nil, err
	}
	runnable := slices.DeleteFunc(slices.Clone(cases), func(c sandboxscan.Case) bool { return c.Build.Unavailable != "" })
	results := make([]judgement, len(runnable))
	var progress sync.Mutex
	done := 0
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)))
	for i, c := range runnable {
		if running.Err() != nil {
			break
		}
		group.Go(func() (err error) {
			results[i], err = judge(running, c, detectors, options.Guard)
			if err != nil {
				return fmt.Errorf("case %s: %s: %w", c.Name, c.Build.Path, err)
			}
			progress.Lock()
			defer progress.Unlock()
			done++
			if options.Progress != nil {
				options.Progress(done, len(runnable))
			}
			return nil
		})
	}
	err := group.Wait()
	if ctx.Err() != nil || err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	report := newReport(detectors, cases, results)
	if options.Guard {
		report.Guard = newGuardReport(results)
	}
	if options.Partial {
		report.Partial, err = encodePartial(cases, results)
	}
	return report, err
}

// checkBuilt fails if there are cases and none can be run, with each reason.
func checkBuilt(cases []sandboxscan.Case) error {
	var reasons []string
	for _, c := range cases {
		reasons = append(reasons, c.Build.Unavailable)
	}
	if len(reasons) == 0 || slices.Contains(reasons, "") {
		return nil
	}
	slices.Sort(reasons)
	return errors.New("no case could be built: " + strings.Join(slices.Compact(reasons), "\n"))
}

func checkDetectors(detectors []sandboxscan.Detector) error {
	if len(detectors) == 0 {
		return errors.New("there is no detector to measure")
	}
	for i, d := range detectors {
		switch {
		case d.Name == "" || d.Detect == nil || len(d.Behaviours) == 0:
			return fmt.Errorf("detector %q needs a Name, a Detect function and at least one of Behaviours", d.Name)
		case d.Approach != sandboxscan.Static && d.Approach != sandboxscan.Dynamic:
			return fmt.Errorf("detector %q needs an Approach, Static or Dynamic", d.Name)
		case slices.ContainsFunc(d.Behaviours, func(b sandboxscan.Behaviour) bool { return !slices.Contains(sandboxscan.Behaviours(), b) }):
			return fmt.Errorf("detector %q looks for a behaviour that is not one of %v", d.Name, sandboxscan.Behaviours())
		case slices.ContainsFunc(detectors[:i], func(other sandboxscan.Detector) bool { return other.Name == d.Name }):
			return fmt.Errorf("two detectors are named %q", d.Name)
		}
	}
	return nil
}
