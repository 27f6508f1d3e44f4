package scan

import (
	"bytes"
	"context"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/shard"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// Merge joins the reports of all shards of a scan, given by index.
func Merge(shards []*Report) *Report {
	var hands [][]Target
	for _, r := range shards {
		hands = append(hands, r.Targets)
	}
	merged := *shards[0]
	merged.Shard, merged.Targets = nil, shard.Gather(hands)
	merged.Verdict = overall(merged.Targets)
	return &merged
}

// identify tells this scan's shards from those of any other, an earlier scan of the same paths among them.
func (s scanner) identify(ctx context.Context, found []candidate) *shard.Shard {
	items := make([]string, len(found))
	for i, c := range found {
		if items[i] = c.name; c.digest != nil && ctx.Err() == nil {
			items[i] += " " + c.digest()
		}
	}
	return s.Shard.Of(items, slices.Concat(s.Settings, publicInputs(s.World)))
}

// publicInputs describes a world. It has only the names of secrets, and leaves out each input that holds a copy of one.
func publicInputs(world sandboxscan.World) []string {
	inputs, stdin := slices.Clone(world.Args), world.Script.Stdin
	for _, v := range world.Env {
		if inputs = append(inputs, v.Source()); !v.Secret {
			inputs = append(inputs, v.Value)
		}
	}
	for _, f := range world.Files {
		inputs = append(inputs, f.Source())
	}
	if standIn := worlds.NewStandIn(world); standIn != nil {
		inputs = slices.DeleteFunc(inputs, func(input string) bool { return standIn.Mask(input) != input })
		if !bytes.Equal(stdin, standIn.World.Script.Stdin) {
			stdin = nil
		}
	}
	return append(inputs, digest.Of(stdin))
}
