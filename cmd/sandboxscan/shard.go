package main

import (
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"github.com/sandboxscan/sandboxscan/internal/base/shard"
	"github.com/sandboxscan/sandboxscan/internal/base/version"
)

// shardFlag leaves target nil unless the flag is given.
func shardFlag(flags *pflag.FlagSet, target **shard.Shard, what string) {
	flags.Var(&checkedFlag{kind: "I/N", parse: func(text string) (err error) {
		*target, err = shard.Parse(text)
		return err
	}}, "shard", "take only part I of N of the "+what+", counted from 0; merge joins the JSON of the parts")
}

// sharedSettings returns what all shards of a run must agree on: our build, and
// each flag that can change a result. Those that may hold a secret must be left out.
func sharedSettings(flags *pflag.FlagSet, leftOut ...string) ([]string, error) {
	if flags.Lookup("seed").Value.String() == "random" {
		return nil, errors.New("--seed random would give each shard its own seed; draw one number, and give it to all with --seed N")
	}
	settings := []string{version.Commit()}
	leftOut = append(leftOut, "shard", "jobs", "format", "output")
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(leftOut, flag.Name) {
			settings = append(settings, flag.Name+"="+flag.Value.String())
		}
	})
	return settings, nil
}
