package trigger_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

func TestNarrowKeepsJustTheChangesThatAreNeeded(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		var whole trigger.Trigger
		for i := range rapid.IntRange(1, 30).Draw(t, "changes") {
			whole = append(whole, trigger.Change{Kind: trigger.Say, Value: fmt.Sprint(i)})
		}
		needed := rapid.SliceOfNDistinct(rapid.SampledFrom(whole), 1, min(3, len(whole)), rapid.ID).Draw(t, "needed")
		shows := func(some trigger.Trigger) bool {
			return !slices.ContainsFunc(needed, func(c trigger.Change) bool { return !slices.Contains(some, c) })
		}
		if got := whole.Narrow(shows); !shows(got) || len(got) != len(needed) {
			t.Fatalf("got %v, want %v", got, needed)
		}
	})
}

func TestHalvesShareTheStartAndTheEnd(t *testing.T) {
	whole, _ := trigger.ParseAll([]string{"clock:2031-08-19T14:07:00Z", "env:A=1", "env:B=1", "wait:1m", "signal:INT"})
	first, second := whole.Halves()
	const want = "[env:A=1 clock:2031-08-19T14:07:00Z wait:1m signal:INT] [env:B=1 clock:2031-08-19T14:07:00Z wait:1m signal:INT]"
	if got := fmt.Sprint(first, second); got != want {
		t.Errorf("got %s", got)
	}
	if _, further := first.Halves(); further != nil {
		t.Errorf("one setting was divided into %v", further)
	}
}
