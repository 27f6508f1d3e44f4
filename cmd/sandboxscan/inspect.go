package main

import (
	"fmt"
	"io"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan/internal/report"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/static"
)

type inspection struct {
	SchemaVersion int    `json:"schema_version"`
	Name          string `json:"name"`
	*static.Facts
}

const formatDOT = "dot"

func newInspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect X.wasm",
		Short: "Show what a module's code reads, reaches and mentions, without running it",
		Example: `  sandboxscan inspect tool.wasm
  sandboxscan inspect tool.wasm --strings --match passwd
  sandboxscan inspect tool.wasm --paths
  sandboxscan inspect tool.wasm --format dot | dot -Tsvg > calls.svg`,
		Args:              needArgs(1, 1, "one module"),
		ValidArgsFunction: completeFiles("wasm"),
	}
	var view report.View
	flags := cmd.Flags()
	flags.BoolVar(&view.Strings, "strings", false, "list the strings that the tool's own code uses")
	flags.BoolVar(&view.Imports, "imports", false, "list the imports and exports")
	flags.BoolVar(&view.Paths, "paths", false, "list the call path to each capability, the data flows, and the file paths mentioned")
	match := flags.String("match", "", "list only what `REGEXP` matches, in the runtime's code too")
	flags.BoolVar(&view.All, "all", false, "include the runtime's code, and cut nothing short")
	out := newOutput(cmd, formatText, formatJSON, formatDOT)
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if flags.Changed("match") {
			view.Match, err = regexp.Compile(*match)
			if err != nil {
				return fmt.Errorf("--match: %w", err)
			}
		}
		return inspect(out, args[0], view)
	}
	return cmd
}

func inspect(out *output, name string, view report.View) error {
	module, err := wasm.ReadFile(name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if out.format == formatDOT {
		p, err := program.Load(module)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return out.write(nil, func(w io.Writer) error { return report.DOT(w, p, view) })
	}
	facts, err := static.Analyze(module)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	facts = view.Filter(*facts)
	return out.write(inspection{1, name, facts}, func(w io.Writer) error { return report.Inspect(w, name, facts, view) })
}
