package bench

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A judgement is a case and all that was measured on it, which is nothing if it is left out.
type judgement struct {
	of sandboxscan.Case
	CaseResult
	compileTime time.Duration
	latency     map[string]time.Duration
	sweep       []SweepPoint
	guard       *GuardCase
}

func (j *judgement) isLeftOut() bool { return j.of.Build.Unavailable != "" }

// measure puts each detector to the case, and fills in the rest of the judgement.
func (j *judgement) measure(ctx context.Context, detectors []sandboxscan.Detector, withGuard bool) error {
	c := j.of
	tool, err := toolOf(c)
	if err != nil {
		return err
	}
	j.CaseResult = CaseResult{
		Name: c.Name, Family: c.Family,
		Labels:       append([]sandboxscan.Behaviour{}, c.Labels...),
		Flagged:      map[string][]sandboxscan.Behaviour{},
		Inconclusive: map[string]string{},
		Runs:         map[string]int{},
		Evidence:     map[string][]sandboxscan.Finding{},
	}
	j.latency = map[string]time.Duration{}
	for _, d := range detectors {
		seen, err := examine.Run(ctx, d, tool, c.World)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			seen.Inconclusive = err.Error()
		}
		if seen.FellShort() {
			seen.Inconclusive += complaint(seen.Given.Stderr)
		}
		if seen.Inconclusive != "" {
			j.Inconclusive[d.Name] = seen.Inconclusive
		}
		j.Flagged[d.Name], j.Runs[d.Name] = flagged(d, seen.Findings), seen.Runs
		for _, b := range j.Flagged[d.Name] {
			j.Evidence[d.Name] = append(j.Evidence[d.Name], seen.Findings[slices.IndexFunc(seen.Findings, flags(b))])
		}
		j.compileTime, j.latency[d.Name] = j.compileTime+seen.Preparing, seen.Detecting
		if len(c.Labels) == 0 && seen.Given != nil && j.sweep == nil {
			j.sweep = sweepTokens(c, seen.Given.Trace)
		}
	}
	if withGuard && c.World.Script.MCP && tool.Module != nil {
		j.guard = judgeGuard(ctx, c, tool)
	}
	return nil
}

// errorLine matches how Node and Python end, as in "SyntaxError: Unexpected token".
var errorLine = regexp.MustCompile(`(?m)^[\w.]*(Error|Exception)\b.{0,200}`)

// complaint helps the author of a case that fails to start. A case has no real secret to hide.
func complaint(stderr []byte) string {
	if line := errorLine.Find(stderr); line != nil {
		return " (" + string(line) + ")"
	}
	return ""
}

func toolOf(c sandboxscan.Case) (sandboxscan.Tool, error) {
	if c.NewTool != nil {
		return c.NewTool().Sharing(), nil
	}
	module, err := wasm.ReadFile(c.Build.Path)
	return dynamic.NewTool(module), err
}

// flagged returns those of a detector's behaviours that it found at the severity of a warning or above.
func flagged(d sandboxscan.Detector, findings []sandboxscan.Finding) []sandboxscan.Behaviour {
	return slices.DeleteFunc(slices.Clone(d.Behaviours), func(b sandboxscan.Behaviour) bool {
		return !slices.ContainsFunc(findings, flags(b))
	})
}

func flags(b sandboxscan.Behaviour) func(sandboxscan.Finding) bool {
	return func(f sandboxscan.Finding) bool { return f.Behaviour == b && f.Severity.AtLeast(sandboxscan.Warning) }
}
