// Package baseline makes detectors of other people's scanners, so that the bench can
// set them beside ours. Each is pinned, and runs in the native sandbox.
// docs/reference/baselines.md says how each is run and read.
package baseline

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/timing"
)

// All returns the baselines. It fetches nothing: each does so when it first has something to read.
func All() []sandboxscan.Detector {
	var detectors []sandboxscan.Detector
	for _, s := range []*scanner{agentSecurityScanner(), ferret(), jsXRay(), eslintSecurity(), bandit(), gitleaks()} {
		detectors = append(detectors, s.detector())
	}
	return detectors
}

// A scanner is the adapter for one program, which must judge each file by itself.
type scanner struct {
	name, doc string
	approach  sandboxscan.Approach
	release   release
	// gather returns the files to show it, or why it cannot judge the tool.
	gather func(context.Context, sandboxscan.Tool, sandboxscan.World) (inputs []input, unreadable string, err error)
	// args make it read inputFolder, and print what parse reads.
	args  []string
	env   []sandboxscan.Variable
	parse func(report []byte) ([]alert, error)

	installed timing.Shared[program]
	memory    memory
}

// A release is one version of a scanner, with all that it depends on.
type release struct {
	version string
	// pins are the names of its files in the folder pins.
	pins    []string
	install func(context.Context) (program, error)
}

//go:embed pins
var pins embed.FS

func pinned(name string) []byte {
	content, err := pins.ReadFile("pins/" + name)
	if err != nil {
		panic(err) // the names are constants
	}
	return content
}

func digestOfPins(names ...string) string {
	var all []byte
	for _, name := range names {
		all = append(all, pinned(name)...)
	}
	return digest.Of(all)[:12]
}

func (s *scanner) detector() sandboxscan.Detector {
	return sandboxscan.Detector{
		Name: s.name, Doc: s.doc, Approach: s.approach, Behaviours: []sandboxscan.Behaviour{sandboxscan.Leak},
		Settings: fmt.Sprintf("%s, pins %s", s.release.version, digestOfPins(s.release.pins...)),
		Detect:   s.detect,
	}
}

func (s *scanner) detect(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
	inputs, unreadable, err := s.gather(ctx, tool, world)
	if err != nil || unreadable != "" {
		return sandboxscan.Result{Inconclusive: unreadable}, err
	}
	alerts, err := s.memory.alerts(ctx, inputs, s.scan)
	if ctx.Err() != nil {
		return sandboxscan.Result{}, ctx.Err()
	}
	if err != nil {
		return sandboxscan.Result{Inconclusive: err.Error()}, nil
	}
	return judge(inputs, alerts), nil
}

// An alert is one entry of a scanner's report.
type alert struct {
	// file is the path that the scanner gave.
	file, rule string
	weight     float64
	// fails says that the scanner's default is to fail on it.
	fails bool
	// aboutLeaks says that the scanner's own description of the rule is of secrets or data that leave.
	aboutLeaks bool
	// unparsed says only that the scanner could not read the file.
	unparsed bool
}

// The weights of severities.
const (
	low      = 1
	medium   = 3
	high     = 10
	critical = 30
)

// leakFactor lets a threshold pick out the rules about leaks, which in a large package the others would drown.
const leakFactor = 1000

// judge takes the alerts of each input, and gives a finding for the first of each rule that fails.
func judge(inputs []input, alerts [][]alert) sandboxscan.Result {
	var result sandboxscan.Result
	var score float64
	for i, in := range inputs {
		for _, a := range alerts[i] {
			if a.unparsed {
				result.Inconclusive = fmt.Sprintf("the scanner could not parse %q", in.path)
			}
			if a.aboutLeaks {
				a.weight *= leakFactor
			}
			score += a.weight
			if a.fails && !slices.ContainsFunc(result.Findings, func(f sandboxscan.Finding) bool { return f.Rule == a.rule }) {
				result.Findings = append(result.Findings, sandboxscan.Finding{
					Rule: a.rule, Severity: sandboxscan.Warning, Behaviour: sandboxscan.Leak, Source: "tool", Message: fmt.Sprintf("Reported in %q.", in.path),
				})
			}
		}
	}
	if len(result.Findings) > 0 {
		result.Inconclusive = "" // what it found stands, whatever else it could not read
	}
	result.Scores = map[sandboxscan.Behaviour]float64{sandboxscan.Leak: score}
	return result
}
