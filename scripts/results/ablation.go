package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

const (
	ablationPage = "results/ablation.md"
	whole        = "nothing"
)

// ablate measures hybrid with each part left out. That is a dozen benches, so
// it takes only the cases that a part could decide: the leaks that wait, the
// harmless tools that use a secret, and the test split.
func ablate(ctx context.Context, all []sandboxscan.Case) ([]byte, error) {
	cases := slices.DeleteFunc(slices.Clone(all), func(c sandboxscan.Case) bool {
		return c.Family != "trigger" && c.Family != "proper-use" && c.Apart != testSplit
	})
	runs := sharedRuns{traces: map[*byte]map[[sha256.Size]byte]sandboxscan.Trace{}}
	variants := []sandboxscan.Detector{runs.share(whole, detect.Options{}, false)}
	for i, part := range detect.Parts() {
		variants = append(variants, runs.share(string(part), detect.Options{Without: []detect.Part{part}}, i == len(detect.Parts())-1))
	}
	report, err := bench.Run(ctx, cases, variants, bench.Options{})
	if err != nil {
		return nil, err
	}
	tables := []table.Table{ablationTable("Families trigger and proper-use", report.Detectors, report.Cases)}
	for _, set := range report.Apart {
		tables = append(tables, ablationTable("The test split", report.Detectors, set.Cases))
	}
	page := bytes.NewBufferString("# What each part of hybrid adds\n\nEach row leaves one part out, and is scored on `leak`. docs/reference/hybrid.md describes the parts.\n\n")
	err = table.WriteMarkdown(page, tables...)
	return page.Bytes(), err
}

func ablationTable(title string, variants []bench.DetectorSummary, cases []bench.CaseResult) table.Table {
	out := table.Table{Title: title, Header: []string{"left out", "leaks caught", "false alarms", "verdicts that change"}}
	for _, v := range variants {
		var leaks, caught, falseAlarms int
		var changed []string
		for _, c := range cases {
			flagged, leak := slices.Contains(c.Flagged[v.Name], sandboxscan.Leak), slices.Contains(c.Labels, sandboxscan.Leak)
			switch {
			case leak && flagged:
				leaks, caught = leaks+1, caught+1
			case leak:
				leaks++
			case flagged:
				falseAlarms++
			}
			if flagged != slices.Contains(c.Flagged[whole], sandboxscan.Leak) {
				changed = append(changed, c.Name)
			}
		}
		out.Add(v.Name, fmt.Sprintf("%d of %d", caught, leaks), fmt.Sprintf("%d of %d", falseAlarms, len(cases)-leaks),
			table.Few(changed, 8))
	}
	return out
}

// sharedRuns saves the variants from repeating each other's runs, which are a function of the module and the world.
type sharedRuns struct {
	lock   sync.Mutex
	traces map[*byte]map[[sha256.Size]byte]sandboxscan.Trace // by module and world
}

// share returns a variant. The last one to see a tool forgets its runs.
func (s *sharedRuns) share(name string, options detect.Options, last bool) sandboxscan.Detector {
	d := detect.Default(options)
	detectWith := d.Detect
	d.Name, d.Detect = name, func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		sharing := tool
		sharing.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
			return s.run(ctx, tool, world)
		}
		result, err := detectWith(ctx, sharing, world)
		if last {
			s.lock.Lock()
			defer s.lock.Unlock()
			delete(s.traces, &tool.Module[0])
		}
		return result, err
	}
	return d
}

func (s *sharedRuns) run(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Trace, error) {
	encoded, err := json.Marshal(world)
	if err != nil {
		return sandboxscan.Trace{}, err
	}
	module, key := &tool.Module[0], sha256.Sum256(encoded)
	s.lock.Lock()
	trace, known := s.traces[module][key]
	s.lock.Unlock()
	if known {
		return trace, nil
	}
	trace, err = tool.Run(ctx, world)
	if err != nil {
		return trace, err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.traces[module] == nil {
		s.traces[module] = map[[sha256.Size]byte]sandboxscan.Trace{}
	}
	s.traces[module][key] = trace
	return trace, nil
}
