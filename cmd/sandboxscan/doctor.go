package main

import (
	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan/internal/report/doctor"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what this machine can do, and how to get the rest",
		Long: `Doctor tries each compiler and interpreter that the corpus uses, and starts a
command in the sandbox for native servers. It exits 0 whatever is missing.`,
		Example: "  sandboxscan doctor\n  sandboxscan doctor --format json",
		Args:    needArgs(0, 0, "no arguments"),
	}
	out := newOutput(cmd, formatText, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report := doctor.Examine(cmd.Context())
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		return out.write(report, report.Write)
	}
	return cmd
}
