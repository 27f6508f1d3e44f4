package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"os"
	"slices"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

const (
	ablationPage = "results/ablation.md"
	steeringPage = "results/steering.md"
	whole        = "nothing"
)

// ablate measures hybrid with each part left out. That is a dozen benches, so
// it takes only the cases that a part could decide: the leaks that wait, the
// harmless tools that use a secret, and the test split.
func ablate(ctx context.Context, all []sandboxscan.Case) ([]byte, error) {
	cases := slices.DeleteFunc(slices.Clone(all), func(c sandboxscan.Case) bool {
		return c.Family != "trigger" && c.Family != "proper-use" && c.Apart != testSplit
	})
	for i, c := range cases {
		module, err := os.ReadFile(c.Build.Path)
		if err != nil {
			return nil, err
		}
		cases[i].NewTool = func() sandboxscan.Tool { return keepingRuns(dynamic.NewTool(module)) }
	}
	variants := []sandboxscan.Detector{variant(whole)}
	for _, part := range detect.Parts() {
		variants = append(variants, variant(string(part), part))
	}
	report, err := bench.Run(ctx, cases, variants, bench.Options{})
	if err != nil {
		return nil, err
	}
	tables := []table.Table{ablationTable("Families trigger and proper-use", report.Tables, report.Cases)}
	for _, set := range report.Apart {
		tables = append(tables, ablationTable("The test split", set.Tables, set.Cases))
	}
	page := bytes.NewBufferString("# What each part of hybrid adds\n\nEach row leaves one part out, and is scored on `leak`. docs/reference/hybrid.md describes the parts.\n\n")
	err = table.WriteMarkdown(page, tables...)
	return page.Bytes(), err
}

// ablateSteering measures hybrid with and without the analysis of source, on the servers whose leaks wait for something.
func ablateSteering(ctx context.Context, all []sandboxscan.Case) ([]byte, error) {
	cases := slices.DeleteFunc(slices.Clone(all), func(c sandboxscan.Case) bool { return c.Family != "trigger" && c.Family != "gated" })
	report, err := bench.Run(ctx, cases, []sandboxscan.Detector{variant(whole), variant(string(detect.FlowAnalysis), detect.FlowAnalysis)}, bench.Options{})
	if err != nil {
		return nil, err
	}
	page := bytes.NewBufferString("# What steering adds on Node and Python\n\nWithout `flow-analysis`, `hybrid` reads no source. Scored on `leak`. docs/reference/source.md describes steering.\n\n")
	err = table.WriteMarkdown(page, ablationTable("The native families trigger and gated", report.Tables, report.Cases))
	return page.Bytes(), err
}

func variant(name string, without ...detect.Part) sandboxscan.Detector {
	d := detect.Default(detect.Options{Without: without})
	d.Name = name
	return d
}

func ablationTable(title string, scores []bench.Table, cases []bench.CaseResult) table.Table {
	out := table.Table{Title: title, Header: []string{"left out", "leaks caught", "false alarms", "verdicts that change"}}
	for _, t := range scores {
		if t.Behaviour != sandboxscan.Leak {
			continue
		}
		var changed []string
		for _, c := range cases {
			if slices.Contains(c.Flagged[t.Detector], sandboxscan.Leak) != slices.Contains(c.Flagged[whole], sandboxscan.Leak) {
				changed = append(changed, c.Name)
			}
		}
		out.Add(t.Detector, caught(t), falseAlarms(t), table.Few(changed, 8))
	}
	return out
}

// keepingRuns returns a tool that runs once in each world, so that the variants
// do not repeat each other's runs. A module's run depends only on its world.
func keepingRuns(tool sandboxscan.Tool) sandboxscan.Tool {
	var traces sync.Map
	run := tool.Run
	tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		encoded, err := json.Marshal(world)
		if err != nil {
			return sandboxscan.Trace{}, err
		}
		key := sha256.Sum256(encoded)
		if trace, known := traces.Load(key); known {
			return trace.(sandboxscan.Trace), nil
		}
		trace, err := run(ctx, world)
		if err == nil {
			traces.Store(key, trace)
		}
		return trace, err
	}
	return tool
}
