// Package external makes a detector of a program in any language.
// docs/reference/extending.md describes what the program is given and must answer.
package external

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
)

// What a command may ask for on one case.
const (
	maxRounds = 8
	maxRuns   = 64
)

type detector struct {
	command    string
	approach   sandboxscan.Approach
	behaviours []sandboxscan.Behaviour
}

// Parse reads NAME=COMMAND, or NAME:WORD,...=COMMAND, where a word is a behaviour, "static" or "dynamic".
func Parse(spec string) (sandboxscan.Detector, error) {
	head, command, _ := strings.Cut(spec, "=")
	name, list, hasList := strings.Cut(head, ":")
	if name == "" || strings.ContainsAny(name, " \t") || strings.TrimSpace(command) == "" {
		return sandboxscan.Detector{}, errors.New("expected NAME=COMMAND")
	}
	var words []string
	if hasList {
		words = strings.Split(list, ",")
	}
	d, err := newDetector(command, words)
	return sandboxscan.Detector{
		Name: name, Doc: "An external command.", Approach: d.approach, Behaviours: d.behaviours, Detect: d.detect,
		Settings: "command " + digest.Of([]byte(command))[:16], // its text may hold a secret
	}, err
}

func newDetector(command string, words []string) (detector, error) {
	d := detector{command: command, approach: sandboxscan.Dynamic}
	if slices.Contains(words, string(sandboxscan.Static)) {
		d.approach = sandboxscan.Static
	}
	for _, word := range words {
		switch word {
		case string(d.approach):
		case string(sandboxscan.Dynamic):
			return d, errors.New("it cannot be both static and dynamic")
		default:
			d.behaviours = append(d.behaviours, sandboxscan.Behaviour(word))
		}
	}
	if d.behaviours == nil {
		d.behaviours = []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Injection, sandboxscan.Violation}
	}
	if err := checkBehaviours(d.behaviours); err != nil {
		return d, fmt.Errorf("%w, nor static or dynamic", err)
	}
	return d, nil
}

func checkBehaviours(behaviours []sandboxscan.Behaviour) error {
	for _, b := range behaviours {
		if !slices.Contains(sandboxscan.Behaviours(), b) {
			return fmt.Errorf("%.40q is not one of the behaviours %v", b, sandboxscan.Behaviours())
		}
	}
	return nil
}

func (d detector) detect(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
	q := question{SchemaVersion: 1, Module: tool.Module, World: withoutNulls(world)}
	if d.approach == sandboxscan.Dynamic {
		// This run is the first, and so fixes what a native sandbox shows of the host.
		given, err := examine.RunGiven(ctx, tool, world)
		if err != nil {
			return sandboxscan.Result{}, err
		}
		q.World, q.Trace = withoutNulls(given.Rehearsal.World), &given.Trace
	}
	if tool.Source != nil {
		folder, err := copySource(tool.Source)
		if err != nil {
			return sandboxscan.Result{}, fmt.Errorf("cannot copy the source for the command: %w", err)
		}
		defer os.RemoveAll(folder)
		q.Source = &folder
	}
	return d.converse(ctx, tool, q)
}

// converse asks until the command gives a verdict in place of more worlds.
func (d detector) converse(ctx context.Context, tool sandboxscan.Tool, q question) (sandboxscan.Result, error) {
	for rounds, runs := 1, 0; ; rounds++ {
		a, err := ask(ctx, d.command, q)
		runs += len(a.Worlds)
		switch {
		case err != nil:
			return sandboxscan.Result{}, err
		case len(a.Worlds) == 0:
			return a.result(d.behaviours)
		case d.approach == sandboxscan.Static:
			return sandboxscan.Result{}, errors.New("the command asked for worlds, and a static detector gets no runs")
		case rounds > maxRounds:
			return sandboxscan.Result{}, fmt.Errorf("the command asked for worlds over %d times, which is the limit", maxRounds)
		case runs > maxRuns:
			return sandboxscan.Result{}, fmt.Errorf("the command asked for over %d worlds in all, which is the limit", maxRuns)
		}
		q.State = a.State
		q.Traces, err = runWorlds(ctx, tool, q.World, a.Worlds)
		if err != nil {
			return sandboxscan.Result{}, err
		}
	}
}
