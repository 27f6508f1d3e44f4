package scan

import (
	"context"
	"errors"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/client/configfile"
	"github.com/sandboxscan/sandboxscan/internal/client/launcher"
)

// An Install is what came of fetching a target npm:NAME, and of its install scripts.
type Install struct {
	Package sandboxscan.Package `json:"package"`
	// Stale says that the registry could not be asked what a tag or a range stands for, so our cache decided.
	Stale   bool     `json:"stale"`
	Scripts []Script `json:"scripts"`
}

// packageAt is the target npm:NAME. Its server's arguments are those of the world.
func packageAt(name string) candidate {
	return packageCandidate(name, func(_ scanner, exact string) string { return quote.ShellWords(exact) })
}

// packageWithArguments is the same at the start of a command.
func packageWithArguments(name string) candidate {
	return packageCandidate(name, func(s scanner, exact string) string {
		return "-- " + quote.ShellWords(append([]string{exact}, s.ShownWorld().Args...)...)
	})
}

func packageCandidate(name string, replayed func(s scanner, exact string) string) candidate {
	return candidate{name: launcher.Shown(name), scan: func(ctx context.Context, s scanner, target *Target) error {
		target.Launch.Package = launcher.Unversioned(name)
		p, err := launcher.FetchPackage(ctx, name)
		if err != nil {
			return err
		}
		target.Name = p.String()
		target.Install = &Install{Package: sandboxscan.Package{Name: p.Name, Version: p.Version}, Stale: p.Stale, Scripts: []Script{}}
		return s.scanPackage(ctx, p, replayed(s, p.String()), target)
	}}
}

// scanPackage judges the install scripts, and then the server among the files that they left.
// What the scripts showed is kept even if there is no server to start.
func (s scanner) scanPackage(ctx context.Context, p launcher.Package, replayed string, target *Target) error {
	ofScripts, shortfall := s.scanScripts(ctx, p, replayed, target.Install)
	server := configfile.Server{Command: append([]string{p.String()}, s.World.Args...), SecretArgs: s.World.SecretArgs}
	_, err := p.Command()
	if err == nil {
		err = s.scanNative(ctx, server, replayed, target)
	}
	target.Findings = append(append([]sandboxscan.Finding{}, ofScripts...), target.Findings...)
	isChanged := slices.ContainsFunc(s.installed, func(f sandboxscan.File) bool { return files.Within(f.Path, p.Modules()) })
	if isChanged && target.Server != nil && target.Server.Revision != "" {
		err = s.scanAsFetched(ctx, server, replayed, target)
	}
	if err != nil {
		target.Reason = s.mask(err.Error())
	}
	slices.SortStableFunc(target.Findings, moreSevereFirst)
	for _, script := range target.Install.Scripts {
		target.Runs += script.Runs
	}
	// A script's failure comes first, since it may be why the server failed.
	if shortfall != "" && target.Reason != "" {
		shortfall += ". Also, "
	}
	target.Reason, target.Exercised = shortfall+target.Reason, target.Exercised && shortfall == ""
	target.Verdict = verdictOf(target.Findings, target.Reason, s.FailOn)
	if target.Verdict == Findings || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

// scanAsFetched adds what only the unchanged server does, which is the one that the guard runs, and any
// installer that has scripts off. It may well need its scripts, so a failure is not held against it.
func (s scanner) scanAsFetched(ctx context.Context, server configfile.Server, replayed string, target *Target) error {
	var unchanged Target
	s.installed, s.behaviour = nil, new(Record) // the target's record is of the installed server
	err := s.scanNative(ctx, server, replayed, &unchanged)
	for _, f := range unchanged.Findings {
		isKnown := slices.ContainsFunc(target.Findings, func(old sandboxscan.Finding) bool {
			return old.Script == "" && old.Rule == f.Rule && old.Severity == f.Severity && old.Source == f.Source && old.Sink == f.Sink
		})
		if !isKnown {
			f.Message += " It showed only without the install scripts."
			target.Findings = append(target.Findings, f)
		}
	}
	target.Runs += unchanged.Runs
	return err
}

func moreSevereFirst(a, b sandboxscan.Finding) int {
	switch {
	case a.Severity == b.Severity:
		return 0
	case a.Severity.AtLeast(b.Severity):
		return -1
	}
	return 1
}
