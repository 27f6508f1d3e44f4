package scan

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/shard"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// Merge joins the reports of all shards of a scan, given by index.
func Merge(shards []shard.File) (*Report, error) {
	reports, err := shard.Decode[Report](shards)
	if err != nil {
		return nil, err
	}
	var hands [][]Target
	for i, r := range reports {
		if slices.ContainsFunc(r.Targets, Target.isMalformed) {
			return nil, fmt.Errorf("%s: a target has no known verdict, or a finding no known severity; %s", shards[i].Path, shards[i].Remedy())
		}
		hands = append(hands, r.Targets)
	}
	merged := reports[0]
	if _, err := detect.Named(merged.Detector, detect.Options{}); err != nil {
		return nil, fmt.Errorf("%s: %w", shards[0].Path, err)
	}
	merged.Shard, merged.Targets = nil, shard.Gather(hands)
	for _, t := range merged.Targets {
		if t.Server != nil && t.Server.Destinations == nil { // an earlier release wrote it
			t.Server.Destinations = []sandboxscan.Destination{}
		}
	}
	merged.Verdict = overall(merged.Targets)
	return merged, nil
}

func (t Target) isMalformed() bool {
	return !slices.Contains(Verdicts, t.Verdict) ||
		slices.ContainsFunc(t.Findings, func(f sandboxscan.Finding) bool { return !f.Severity.AtLeast(sandboxscan.Note) })
}

// identify hashes all that decides the scan's result, so that merge can tell its
// shards from those of another scan, even an earlier one of the same paths.
func (s scanner) identify(ctx context.Context, found []candidate) *shard.Shard {
	items := make([]string, len(found))
	for i, c := range found {
		items[i] = c.name
		if c.digest != nil && ctx.Err() == nil {
			items[i] += " " + c.digest()
		}
	}
	return s.Shard.Of(items, slices.Concat(s.Settings, publicInputs(s.World)))
}

// publicInputs describes a world. It has only the names of secrets, and leaves out each input that holds a copy of one.
func publicInputs(world sandboxscan.World) []string {
	inputs, stdin := slices.Clone(world.Args), world.Script.Stdin
	for _, v := range world.Env {
		inputs = append(inputs, v.Source())
		if !v.Secret {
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
	for _, r := range world.Replies {
		inputs = append(inputs, fmt.Sprint(r.Method, r.Host, r.Path, r.Status, r.Header, digest.Of(r.Body)))
	}
	return append(inputs, digest.Of(stdin))
}
