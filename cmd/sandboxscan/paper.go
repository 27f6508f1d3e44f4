package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan/internal/report"
	"github.com/sandboxscan/sandboxscan/internal/research/paper"
)

func newPaperCommand(methods paper.Methods) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "paper [EXPERIMENT]",
		Short: "Re-run the paper's experiments, expected beside measured",
		Long: `Paper builds the tools of the MCP-SandboxScan paper, runs its experiments, and
exits 1 if a figure differs from the one expected.

Experiments: ` + strings.Join(paper.Names(), ", ") + ".",
		Example: `  sandboxscan paper
  sandboxscan paper microbench --format json`,
		Args:      needArgs(0, 1, "at most one experiment"),
		ValidArgs: paper.Names(),
	}
	options := paper.Options{Methods: methods, Building: announceBuild}
	seedFlag(cmd.Flags(), &options.Seed)
	out := newOutput(cmd, formatText, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			options.Experiment = args[0]
		}
		result, err := paper.Reproduce(cmd.Context(), options)
		if err != nil {
			return err
		}
		if err := out.write(result, func(w io.Writer) error { return report.Paper(w, result) }); err != nil || result.Matches {
			return err
		}
		return exitCode(1)
	}
	return cmd
}
