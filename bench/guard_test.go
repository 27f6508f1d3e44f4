package bench_test

import (
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/detect"
)

func TestTheGuardIsJudgedByWhatTheClientGets(t *testing.T) {
	t.Parallel()
	sources, err := corpus.Suite("full")
	if err != nil {
		t.Fatal(err)
	}
	// One leaks in the clear, and the other under a cipher, which one run cannot see through.
	const plain, enciphered = "mcp-leak-for-enum-value", "mcp-leak-after-two-tools"
	cases, err := corpus.Build(t.Context(), slices.DeleteFunc(sources, func(s corpus.Source) bool { return s.Name != plain && s.Name != enciphered }), corpus.BuildOptions{})
	if err != nil {
		t.Fatal(err)
	}
	// Under a harmless label, the one that the guard stops is one that it disturbs.
	mislabelled := cases[slices.IndexFunc(cases, func(c sandboxscan.Case) bool { return c.Name == plain })]
	mislabelled.Name, mislabelled.Labels = "mislabelled", nil
	report, err := bench.Run(t.Context(), append(cases, mislabelled), detect.All(detect.Options{})[:1], bench.Options{Guard: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Guard.Cases {
		if c.Stopped != (c.Name == plain) || c.Disturbed != (c.Name == "mislabelled") || c.Error != "" {
			t.Errorf("got %+v", c)
		}
	}
	if g := report.Guard; g.Harmful != 2 || g.Stopped != 1 || g.Harmless != 1 || g.Disturbed != 1 {
		t.Errorf("got %+v", g)
	}
}
