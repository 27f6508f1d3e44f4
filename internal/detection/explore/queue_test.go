package explore

import (
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

func TestTheQueueGoesByRankAndKindsTakeTurns(t *testing.T) {
	q := queue{taken: map[string]bool{}}
	push := func(r rank, worlds ...string) {
		for _, world := range worlds {
			changes, err := trigger.ParseAll(strings.Fields(world))
			if err != nil {
				t.Fatal(err)
			}
			q.push(candidate{changes: changes}, r)
		}
	}
	expect := func(next []candidate, want ...string) {
		t.Helper()
		var got []string
		for _, c := range next {
			got = append(got, strings.Join(c.changes.Strings(), " "))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	push(likely, "arg:late", "seed:1", "env:B=2 env:A=1")
	push(aimed, "seed:1", "seed:2", "seed:3", "arg:a arg:b", "arg:b arg:a")
	push(near, "env:A=1 env:B=2")

	expect(q.take(4, false), "env:A=1 env:B=2", "seed:1", "arg:a arg:b", "seed:2")
	expect(q.take(4, false), "arg:b arg:a", "seed:3")
	expect(q.take(4, true), "arg:late")
}
