package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/report"
	"github.com/sandboxscan/sandboxscan/internal/scan"
	"github.com/sandboxscan/sandboxscan/internal/trigger"
	"github.com/sandboxscan/sandboxscan/internal/worlds"
)

func newScanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan TARGET... | scan -- COMMAND ARG...",
		Short: "Scan WASI modules, MCP servers, client configs or saved tool lists",
		Long: `Scan runs each tool in a sandbox and reports what it tried to do. A target is a
module, a folder of modules, an MCP client's config or a saved tools/list result.
After -- comes the command of a native MCP server, which needs Linux.

Files under --data-dir are secrets, and so is a variable whose name looks like a
credential's.

Exit codes: 0 clean, 1 findings, 2 error, 3 inconclusive.`,
		Example: `  sandboxscan scan tool.wasm --secret API_KEY
  sandboxscan scan --mcp server.wasm
  sandboxscan scan --secret API_KEY --allow-send API_KEY=api.example.test -- node server.js
  sandboxscan scan --fetch ~/.cursor/mcp.json
  sandboxscan scan tools/ --data-dir samples --format json --output report.json`,
		Args: needArgs(1, math.MaxInt, "at least one target, or a command after --"),
	}
	options := scan.Options{FailOn: sandboxscan.Warning, MaxOutput: 16 << 10}
	flags := cmd.Flags()
	world := newWorldFlags(flags)
	flags.StringArrayVar(&world.secrets, "secret", nil, "a secret variable, as `NAME[=VALUE]`; without a value, a realistic fake (repeatable)")
	server := newServerFlags(flags, &options, world)
	detector := detect.Default(detect.Options{}).Name
	choiceFlag(flags, &detector, "detector", "the detector", detectorNames()...)
	var settings detect.Options
	effortFlag(flags, &settings.Effort)
	countFlag(flags, &settings.OnlyWorld, "world", "besides the world given, try only world `N`, as a replay does", 0)
	flags.StringArrayVar(&settings.Trigger, "trigger", nil, "besides the world given, try only that with this `CHANGE`, as a replay does (repeatable)")
	choiceFlag(flags, &options.FailOn, "fail-on", "the lowest severity that fails the scan", sandboxscan.Note, sandboxscan.Warning, sandboxscan.Error)
	countFlag(flags, &options.MaxOutput, "max-output-size", "bytes of each stream that the report quotes; detectors see all", 0)
	flags.BoolVar(&options.ShowSecrets, "show-secrets", false, "quote the run with your real secrets, not one with stand-ins")
	jobsFlag(flags, &options.Jobs, "targets")
	out := newOutput(cmd, formatText, formatJSON)

	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		isCommand := cmd.ArgsLenAtDash() >= 0
		switch {
		case cmd.ArgsLenAtDash() > 0:
			return errors.New("give either targets or a command after --, not both; give a module's arguments with --arg")
		case isCommand && len(world.args) > 0:
			return errors.New("--arg is for modules; put a command's arguments after it")
		case world.stdin != "" && (isCommand || server.mcp):
			return errors.New("--stdin does not go with an MCP server, whose input is our calls")
		}
		if settings.AllowSend, err = server.sends(); err != nil {
			return err
		}
		if err := checkMounts(options.Mounts); err != nil {
			return err
		}
		if _, err := trigger.ParseAll(settings.Trigger); err != nil {
			return fmt.Errorf("--trigger: %w", err)
		}
		if len(settings.Trigger) > 0 && (detector != "hybrid" || settings.OnlyWorld > 0) {
			return errors.New("--trigger is for the detector hybrid, and does not go with --world")
		}
		if options.Detector, err = detect.Named(detector, settings); err != nil {
			return err
		}
		if options.World, err = world.applyTo(worlds.ForScan(world.seed)); err != nil {
			return err
		}
		if options.Hide = world.envFiles; server.mcp {
			worlds.Serve(&options.World)
		}
		shown := options.World
		if !options.ShowSecrets {
			shown = worlds.ForReplay(shown)
		}
		options.Replay = replayer(flags, world, shown)
		run := scan.Paths
		if isCommand {
			run = scan.Command
		}
		result, err := run(cmd.Context(), paths, options)
		if err != nil {
			return err
		}
		if err := errors.Join(writeScan(out, result, options.Detector), server.save(result)); err != nil {
			return err
		}
		return exitCode(result.Verdict.ExitCode())
	}
	return cmd
}

// writeScan makes sure that a broken target is seen, wherever the report goes, and seen once.
func writeScan(out *output, result *scan.Report, detector sandboxscan.Detector) error {
	plain := out.format == formatText && out.path == ""
	onlyAnError := len(result.Targets) == 1 && result.Verdict == scan.Error
	for _, target := range result.Targets {
		if target.Verdict == scan.Error && (onlyAnError || !plain) {
			fmt.Fprintln(os.Stderr, report.Headline(target))
		}
	}
	if plain && onlyAnError {
		return nil
	}
	return out.write(result, func(w io.Writer) error { return report.Scan(w, result, detector) })
}

func detectorNames() (names []string) {
	for _, d := range detect.All(detect.Options{}) {
		names = append(names, d.Name)
	}
	return names
}
