package scan

import (
	"errors"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// A Verdict sums up a target or a scan.
type Verdict string

// The verdicts.
const (
	Findings     Verdict = "findings"
	Error        Verdict = "error"
	Inconclusive Verdict = "inconclusive"
	Clean        Verdict = "clean"
)

// Verdicts are in the order in which they decide a scan's verdict.
var Verdicts = []Verdict{Findings, Error, Inconclusive, Clean}

// ExitCode returns the process's exit code for a verdict.
func (v Verdict) ExitCode() int {
	return map[Verdict]int{Clean: 0, Findings: 1, Error: 2, Inconclusive: 3}[v]
}

// Worse returns the verdict that decides a scan which has both.
func Worse(a, b Verdict) Verdict {
	return Verdicts[min(slices.Index(Verdicts, a), slices.Index(Verdicts, b))]
}

// overall returns the verdict of a whole scan. It ignores an inconclusive target that the baseline accepts.
func overall(targets []Target) Verdict {
	worst := Clean
	for _, t := range targets {
		if t.Verdict != Inconclusive || !t.Accepted {
			worst = Worse(worst, t.Verdict)
		}
	}
	return worst
}

// VerdictFor tells a tool that we cannot handle from one that is broken.
func VerdictFor(err error) Verdict {
	if errors.Is(err, errors.ErrUnsupported) {
		return Inconclusive
	}
	return Error
}

func verdictOf(findings []sandboxscan.Finding, shortfall string, failOn sandboxscan.Severity) Verdict {
	switch {
	case slices.ContainsFunc(findings, func(f sandboxscan.Finding) bool { return !f.Accepted && f.Severity.AtLeast(failOn) }):
		return Findings
	case shortfall != "":
		return Inconclusive
	}
	return Clean
}
