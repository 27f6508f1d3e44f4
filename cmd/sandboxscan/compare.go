package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/internal/base/shard"
)

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare OLD.json NEW.json",
		Short: "Say what differs between two saved reports of a bench",
		Long: `Compare pairs the detectors and the cases of two reports by name. It gives paired
tests, the cases that flipped, and what differs in how the two were made. It exits
1 if a detector got a case right before and no longer does, or no longer finishes it.`,
		Example: `  sandboxscan bench --format json --output old.json
  sandboxscan bench --effort quick --format json --output new.json
  sandboxscan compare old.json new.json`,
		Args:              needArgs(2, 2, "two saved JSON reports, the old and the new"),
		ValidArgsFunction: completeFiles("json"),
	}
	detail := cmd.Flags().Bool("detail", false, "add the tests in which nothing changed, and every case that flipped")
	out := newOutput(cmd, formatText, formatJSON, "markdown", "latex")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		before, beforeErr := shard.ReadOne(paths[0])
		after, afterErr := shard.ReadOne(paths[1])
		err := cmp.Or(beforeErr, afterErr, refuseToOverwrite(out.path, paths))
		switch {
		case err != nil:
			return err
		case before.Kind != after.Kind:
			return fmt.Errorf("%s is the report of a %s, and %s of a %s; give two of a bench", before.Path, before.Kind, after.Path, after.Kind)
		case before.Kind == shard.Scan:
			return errors.New("these are reports of a scan, and compare takes only those of a bench; to see what is new in a scan, give it the old report with --baseline")
		}
		return compareBenches(out, before, after, *detail)
	}
	return cmd
}

func compareBenches(out *output, beforeFile, afterFile shard.File, detail bool) error {
	before, beforeErr := decodeBench(beforeFile)
	after, afterErr := decodeBench(afterFile)
	err := cmp.Or(beforeErr, afterErr)
	if err != nil {
		return err
	}
	difference, err := bench.Compare(before, after)
	if err != nil {
		return err
	}
	err = out.write(difference, func(w io.Writer) error {
		return difference.Write(w, bench.WriteOptions{Format: out.format, Detail: detail})
	})
	if err != nil || !difference.Worse {
		return err
	}
	return exitCode(1)
}
