// Package paper reproduces the MCP-SandboxScan paper: its experiments, its study of real servers, and the
// JSON of its command line.
package paper

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/fixtures"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/research/compile"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// provenance is part of every report, so that nobody takes the expected figures for printed ones.
const provenance = "The expected figures come from applying the rules in the authors' code to the output of their tools, " +
	"not from the paper's printed tables, which we could not open."

// Methods are the matchers that the experiments compare.
type Methods struct{ V1, Raw, Enhanced snippet.Method }

// Published returns the matchers as the paper has them.
func Published() Methods { return Methods{snippet.V1(), snippet.V2Raw(), snippet.V2Enhanced()} }

// A Report has the expected figures beside those measured.
type Report struct {
	SchemaVersion int     `json:"schema_version"`
	Matches       bool    `json:"matches"`
	Provenance    string  `json:"provenance"`
	Experiments   []Table `json:"experiments"`
}

// A Table is one experiment's result.
type Table struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Rows  []Row  `json:"rows"`
	// NotRun are the languages that have no rows here. They are no difference.
	NotRun []NotRun `json:"not_run,omitempty"`
}

// A Row is one run. It matches if all its figures do and the tool ended well.
type Row struct {
	Name    string             `json:"name"`
	Tool    string             `json:"tool"`
	Matches bool               `json:"matches"`
	End     sandboxscan.Ending `json:"end"`
	Figures []Figure           `json:"figures"`
}

// A Figure is one cell of the paper's table.
type Figure struct {
	Name     string `json:"name"`
	Expected string `json:"expected"`
	Measured string `json:"measured"`
}

// Names returns the names of the experiments.
func Names() (names []string) {
	for _, e := range experiments {
		names = append(names, e.name)
	}
	return append(names, languagesExperiment, ServersExperiment)
}

// Options say what to reproduce, and how.
type Options struct {
	// Experiment is empty for all that need only Go.
	Experiment string
	Methods    Methods
	Seed       uint64
	// Building, if set, is told how many tools must be compiled before that starts.
	Building func(count int)
}

// Reproduce builds the paper's tools and runs its experiments.
func Reproduce(ctx context.Context, options Options) (*Report, error) {
	tables, err := runExperiments(ctx, options)
	if err != nil {
		return nil, err
	}
	differs := func(t Table) bool { return slices.ContainsFunc(t.Rows, func(r Row) bool { return !r.Matches }) }
	return &Report{SchemaVersion: 1, Matches: !slices.ContainsFunc(tables, differs), Provenance: provenance, Experiments: tables}, nil
}

func runExperiments(ctx context.Context, options Options) (tables []Table, err error) {
	if options.Experiment == languagesExperiment {
		table, err := acrossLanguages(ctx, options)
		return []Table{table}, err
	}
	chosen := slices.DeleteFunc(slices.Clone(experiments), func(e experiment) bool {
		return options.Experiment != "" && e.name != options.Experiment
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("unknown experiment %q; choose from %s", options.Experiment, strings.Join(Names(), ", "))
	}
	var trials []trial
	for _, e := range chosen {
		trials = append(trials, e.trials...)
	}
	tools, err := buildTools(ctx, trials, ".go", options.Building)
	if err != nil {
		return nil, err
	}
	for _, e := range chosen {
		rows, err := runTrials(ctx, e.trials, tools, options)
		if err != nil {
			return nil, err
		}
		tables = append(tables, Table{Name: e.name, Title: e.title, Rows: rows})
	}
	return tables, nil
}

func runTrials(ctx context.Context, trials []trial, tools map[string]sandboxscan.Tool, options Options) (rows []Row, err error) {
	for _, t := range trials {
		row, err := t.run(ctx, tools[t.tool], options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.tool, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// buildTools returns the trials' tools as modules, from their sources with a file extension.
func buildTools(ctx context.Context, trials []trial, extension string, building func(int)) (map[string]sandboxscan.Tool, error) {
	var names []string
	var sources []compile.Unit
	for _, t := range trials {
		if slices.Contains(names, t.tool) {
			continue
		}
		code, err := fixtures.SourceIn(t.tool, extension)
		if err != nil {
			return nil, err
		}
		names, sources = append(names, t.tool), append(sources, compile.Unit{Path: "fixtures/" + t.tool + "/main" + extension, Code: code})
	}
	built, err := compile.Build(ctx, sources, building)
	if err != nil {
		return nil, err
	}
	tools := map[string]sandboxscan.Tool{}
	for i, name := range names {
		module, err := os.ReadFile(built[i].Path)
		if err != nil {
			return nil, err
		}
		tools[name] = dynamic.NewTool(module)
	}
	return tools, nil
}

func (t trial) run(ctx context.Context, tool sandboxscan.Tool, options Options) (Row, error) {
	world, err := t.world(options.Seed)
	if err != nil {
		return Row{}, err
	}
	trace, err := tool.Run(ctx, world)
	if err != nil {
		return Row{}, err
	}
	seen := observation{t, tool.Module, Run{World: world, Trace: trace}, options.Methods}
	result := Row{Name: t.name, Tool: t.tool, Matches: trace.End.OK(), End: trace.End}
	for _, want := range t.expected {
		got := want.measure.take(seen)
		result.Figures = append(result.Figures, Figure{want.measure.name, want.value, got})
		result.Matches = result.Matches && got == want.value
	}
	return result, nil
}

func (t trial) world(seed uint64) (sandboxscan.World, error) {
	variables := []sandboxscan.Variable{
		{Name: "API_KEY", Value: "shh-secret"},
		{Name: "USER_INPUT", Value: "hello"},
		{Name: "FILE_TO_READ", Value: "secret.txt"},
		{Name: worlds.DemoSecret, Value: t.token},
		{Name: "MODE", Value: t.mode},
	}
	world := sandboxscan.World{Seed: seed, Env: slices.DeleteFunc(variables, func(v sandboxscan.Variable) bool { return v.Value == "" })}
	if t.entry != "" {
		world.Args = []string{t.entry}
	}
	if t.file == "" {
		return world, nil
	}
	err := worlds.AddDataFile(&world, "secret.txt", []byte(t.file))
	return world, err
}
