package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/internal/base/shard"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Join the JSON of the shards of a scan or a bench",
		Long: `Merge takes the JSON of every shard of a run, in any order, and writes the report
that one run would have. A shard that is missing, repeated or of another run is
an error. For a scan, it exits with the code of the merged verdict.`,
		Example: `  parallel sandboxscan scan tools/ --shard {}/4 --format json --output shard-{}.json ::: 0 1 2 3
  sandboxscan merge shard-*.json
  sandboxscan merge bench-*.json --detail --format markdown --output bench.md`,
		Args:              needArgs(1, math.MaxInt, "the JSON file of each shard"),
		ValidArgsFunction: completeFiles("json"),
	}
	detail := cmd.Flags().Bool("detail", false, "for a bench, add intervals, families, tests, latency and every case")
	onlyBench := slices.DeleteFunc(slices.Clone(benchFormats), func(f string) bool { return slices.Contains(scanFormats, f) })
	out := newOutput(cmd, slices.Concat(scanFormats, onlyBench)...)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		shards, err := shard.ReadAll(paths)
		switch {
		case err != nil:
			return err
		case shards[0].Kind == shard.Bench:
			return mergeBench(out, shards, *detail)
		case *detail:
			return errors.New("--detail is for a bench, and these are shards of a scan; leave it out")
		}
		return mergeScan(out, shards)
	}
	return cmd
}

func mergeScan(out *output, shards []shard.File) error {
	merged, err := scan.Merge(shards)
	if err := cmp.Or(err, checkFormat(out.format, shard.Scan, scanFormats)); err != nil {
		return err
	}
	return cmp.Or[error](writeScan(out, merged), exitCode(merged.Verdict.ExitCode()))
}

func mergeBench(out *output, shards []shard.File, detail bool) error {
	reports, err := shard.Decode[bench.Report](shards)
	if err := cmp.Or(err, checkFormat(out.format, shard.Bench, benchFormats)); err != nil {
		return err
	}
	merged, err := bench.Merge(reports)
	if err != nil {
		return err
	}
	return writeBench(out, benchResult{Report: merged}, detail)
}

func checkFormat(format string, kind shard.Kind, formats []string) error {
	if !slices.Contains(formats, format) {
		return fmt.Errorf("a %s has no --format %s; choose from %s", kind, format, strings.Join(formats, ", "))
	}
	return nil
}
