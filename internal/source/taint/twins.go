package taint

import (
	"context"
	"slices"
	"strings"
)

// dropUnchanging drops each flow whose bytes are known, and are the same for other secrets: what was made of the secret has been wiped out since.
func (a *analysis) dropUnchanging(ctx context.Context) {
	const twins = 3
	var doubted []flowKey
	for key, texts := range a.sent {
		if !slices.ContainsFunc(texts, couldBeSecret) {
			doubted = append(doubted, key)
		}
	}
	for twin := 1; twin <= twins && len(doubted) > 0; twin++ {
		other := follow(ctx, a.program, a.start, twin)
		doubted = slices.DeleteFunc(doubted, func(key flowKey) bool { return !slices.Equal(a.sent[key], other.sent[key]) })
	}
	a.result.Flows = slices.DeleteFunc(a.result.Flows, func(f Flow) bool { return slices.Contains(doubted, flowKey{f.Source, f.Sink, f.Place}) })
}

// couldBeSecret is true of bytes that are not known, or vary as those of a secret or of its encoding do. Those need no second look.
func couldBeSecret(bytes string) bool {
	const fewKinds = 6
	kinds := []byte(bytes)
	slices.Sort(kinds)
	return strings.Contains(bytes, hole) || len(slices.Compact(kinds)) > fewKinds
}
