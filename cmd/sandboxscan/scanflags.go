package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/base/cache"
	"github.com/sandboxscan/sandboxscan/internal/scan"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// scanFlags are those that scan and pin share.
type scanFlags struct {
	options  scan.Options
	world    *worldFlags
	server   *serverFlags
	detector string
	baseline string
	settings detect.Options
	clock    time.Time
}

func newScanFlags(flags *pflag.FlagSet) *scanFlags {
	f := &scanFlags{options: scan.Options{FailOn: sandboxscan.Warning, MaxOutput: 16 << 10}, world: newWorldFlags(flags), detector: detect.Default(detect.Options{}).Name}
	f.world.addSecretFlag(flags)
	f.server = newServerFlags(flags, &f.options, f.world)
	choiceFlag(flags, &f.detector, "detector", "the detector", detectorNames()...)
	effortFlag(flags, &f.settings.Effort)
	choiceFlag(flags, &f.options.FailOn, "fail-on", "the lowest severity that fails the scan", sandboxscan.Note, sandboxscan.Warning, sandboxscan.Error)
	flags.StringVar(&f.baseline, "baseline", "", "fail only on what is new since this JSON report, `FILE`")
	countFlag(flags, &f.options.MaxOutput, "max-output-size", "bytes of each stream that the report quotes; detectors see all", 0)
	jobsFlag(flags, &f.options.Jobs, "targets")
	return f
}

func (f *scanFlags) check(cmd *cobra.Command) error {
	isCommand := cmd.ArgsLenAtDash() >= 0
	switch {
	case cmd.ArgsLenAtDash() > 0:
		return errors.New("give either targets or a command after --, not both; give a module's arguments with --arg")
	case isCommand && len(f.world.args) > 0:
		return errors.New("--arg is for modules; put a command's arguments after it")
	case f.world.stdin != "" && (isCommand || f.server.mcp):
		return errors.New("--stdin does not go with an MCP server, whose input is our calls")
	}
	if _, err := trigger.ParseAll(f.settings.Trigger); err != nil {
		return fmt.Errorf("--trigger: %w", err)
	}
	if len(f.settings.Trigger) > 0 && (f.detector != "hybrid" || f.settings.OnlyWorld > 0) {
		return errors.New("--trigger is for the detector hybrid, and does not go with --world")
	}
	return checkMounts(f.options.Mounts)
}

func (f *scanFlags) run(cmd *cobra.Command, targets []string) (report *scan.Report, err error) {
	o := &f.options
	if f.settings.AllowSend, err = f.server.sends(); err != nil {
		return nil, err
	}
	if err := f.check(cmd); err != nil {
		return nil, err
	}
	var baseline scan.Baseline
	if cmd.Flags().Changed("baseline") {
		if baseline, err = scan.ReadBaseline(f.baseline); err != nil {
			return nil, fmt.Errorf("--baseline %s: %w", f.baseline, err)
		}
	}
	if o.Detector, err = detect.Named(f.detector, f.settings); err != nil {
		return nil, err
	}
	if o.World, err = f.world.applyTo(worlds.ForScan(f.world.seed)); err != nil {
		return nil, err
	}
	if o.World.Clock, o.Hide = f.clock, append(o.Hide, f.world.envFiles...); f.server.mcp {
		worlds.Serve(&o.World)
	}
	shown := o.World
	if !o.ShowSecrets {
		shown = worlds.ForReplay(shown)
	}
	o.Replay = replayer(cmd.Flags(), f.world, shown)
	run, command := scan.Paths, []string(nil)
	if cmd.ArgsLenAtDash() >= 0 {
		run, command = scan.Command, targets
	}
	if report, err = run(cache.With(cmd.Context(), cache.Open()), targets, *o); err != nil {
		return nil, err
	}
	report.Identify(o.World, command)
	if baseline != nil {
		baseline.Apply(report, o.FailOn)
	}
	return report, f.server.save(report)
}
