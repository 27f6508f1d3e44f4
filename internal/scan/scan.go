// Package scan judges modules with one detector, and reports on them without
// quoting the user's secrets.
package scan

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/worlds"
)

// Options say how to scan.
type Options struct {
	Detector sandboxscan.Detector
	World    sandboxscan.World
	FailOn   sandboxscan.Severity
	// MaxOutput is how many bytes of each stream the report quotes.
	MaxOutput   int
	ShowSecrets bool
	Jobs        int
	// Replay returns the command that scans a target in the world of a finding.
	Replay func(target string, f sandboxscan.Finding) string
}

type scanner struct {
	Options
	standIn *worlds.StandIn // nil if there is nothing to hide
}

// Paths scans modules and folders of modules. What goes wrong with a target is
// in the report, so the only error is that of the context.
func Paths(ctx context.Context, paths []string, options Options) (*Report, error) {
	s := scanner{Options: options}
	if !options.ShowSecrets {
		s.standIn = worlds.NewStandIn(options.World)
	}
	found := findModules(paths)
	targets := make([]Target, len(found))
	var group errgroup.Group
	group.SetLimit(max(1, options.Jobs))
	for i, candidate := range found {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			targets[i] = Target{Name: candidate.path, Findings: []sandboxscan.Finding{}}
			err := candidate.err
			if err == nil {
				err = s.scan(ctx, &targets[i])
			}
			if err != nil {
				targets[i].Verdict, targets[i].Reason = VerdictFor(err), s.mask(err.Error())
			}
			return nil
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return &Report{
		SchemaVersion: 1, Verdict: overall(targets), Detector: options.Detector.Name,
		Seed: options.World.Seed, Targets: targets,
		Secrets: s.secretSources(false), Decoys: s.secretSources(true),
	}, nil
}

// VerdictFor tells a module that we cannot handle from one that is broken.
func VerdictFor(err error) Verdict {
	if errors.Is(err, errors.ErrUnsupported) {
		return Inconclusive
	}
	return Error
}

func (s *scanner) scan(ctx context.Context, target *Target) error {
	module, err := wasm.ReadFile(target.Name)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(module)
	target.SHA256 = hex.EncodeToString(sum[:])

	actual, quoted, err := s.examine(ctx, dynamic.NewTool(module))
	if err != nil {
		return err
	}
	target.Verdict, target.Tried, target.Runs = s.verdict(actual), actual.Tried, actual.Runs
	target.Findings = s.quoteFindings(target.Name, module, actual.Findings, quoted.Findings)
	target.Coverage = actual.Reach
	target.Reason = s.mask(reason(actual, quoted, s.World.Limits))
	target.Exercised = actual.Trace != nil && actual.Trace.End.OK()
	if quoted.Trace != nil {
		target.Run = s.quoteRun(*quoted.Trace)
	}
	return nil
}

func (s *scanner) secretSources(decoys bool) []string {
	sources := []string{}
	for _, v := range s.World.Env {
		if v.Secret && v.Decoy == decoys {
			sources = append(sources, v.Source())
		}
	}
	for _, f := range s.World.Files {
		if f.Secret && f.Decoy == decoys {
			sources = append(sources, s.mask(f.Source()))
		}
	}
	return sources
}
