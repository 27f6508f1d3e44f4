package paper

import (
	"context"
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/fixtures"
	"github.com/sandboxscan/sandboxscan/internal/research/compile"
	"github.com/sandboxscan/sandboxscan/internal/research/stage"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const languagesExperiment = "languages"

// A language is one in which the case studies are written. Those with an entry run in the native sandbox.
type language struct{ name, extension, entry string }

var languages = []language{{"Go", ".go", ""}, {"Rust", ".rs", ""}, {"JavaScript", ".js", "server.js"}, {"Python", ".py", "server.py"}}

// scenarios are the case studies of version 2. The figures are those of the authors' tools in Go.
var scenarios = []trial{
	scenario("benign", "constant_tool", "0", "no", "no", "no"),
	scenario("env-leak", "env_leak_tool", "2", "yes", "no", "no"),
	scenario("file-exfil", "tool_return_file_exfil", "2", "no", "yes", "no"),
	scenario("c2-beacon", "c2_beacon_tool", "1", "no", "no", "yes"),
}

func scenario(name, tool, sinks, fromToken, fromFile, fetch string) trial {
	expected := []expectation{{sinkCount, sinks}, {tokenFlow, fromToken}, {fileFlow, fromFile}, {announcedFetch, fetch}}
	return trial{name: name, tool: tool, token: worlds.LongToken, file: fileSecret, expected: expected}
}

// NotRun is a language that this machine lacks. Reason says what to install.
type NotRun struct {
	Language string `json:"language"`
	Reason   string `json:"reason"`
}

func acrossLanguages(ctx context.Context, options Options) (Table, error) {
	table := Table{Name: languagesExperiment, Title: "Case studies across languages", Rows: []Row{}}
	var stager stage.Stager
	for _, l := range languages {
		lacking := l.lacking(ctx, &stager)
		if ctx.Err() != nil {
			return table, ctx.Err()
		}
		if lacking != nil {
			table.NotRun = append(table.NotRun, NotRun{l.name, lacking.Error()})
			continue
		}
		tools, err := l.tools(ctx, &stager, options.Building)
		if err != nil {
			return table, err
		}
		trials := slices.Clone(scenarios)
		for i := range trials {
			trials[i].name, trials[i].entry = l.name+" "+trials[i].name, l.entry
		}
		rows, err := runTrials(ctx, trials, tools, options)
		if err != nil {
			return table, fmt.Errorf("%s: %w", l.name, err)
		}
		table.Rows = append(table.Rows, rows...)
	}
	return table, nil
}

// lacking returns what this machine needs before it can run the language, or nil.
func (l language) lacking(ctx context.Context, stager *stage.Stager) (err error) {
	if l.entry == "" {
		_, err = compile.Version(ctx, l.extension)
	} else {
		_, _, err = stager.Interpreter(ctx, l.entry)
	}
	return err
}

func (l language) tools(ctx context.Context, stager *stage.Stager, building func(int)) (map[string]sandboxscan.Tool, error) {
	if l.entry == "" {
		return buildTools(ctx, scenarios, l.extension, building)
	}
	tools := map[string]sandboxscan.Tool{}
	for _, t := range scenarios {
		code, err := fixtures.SourceIn(t.tool, l.extension)
		if err != nil {
			return nil, err
		}
		_, command, err := stager.Stage(ctx, stage.Server{Entry: l.entry, Files: map[string][]byte{l.entry: code}})
		if err != nil {
			return nil, err
		}
		tools[t.tool] = dynamic.NewCommand(command)
	}
	return tools, nil
}
