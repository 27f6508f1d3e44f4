package explore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

// A candidate is a world that waits to be run. Its depth is how many kept worlds it is built on.
type candidate struct {
	changes trigger.Trigger
	depth   int
}

// A queue gives out each world once, by rank. Within a rank the kinds of
// change take turns, so that a thousand dates cannot hold up one argument.
type queue struct {
	byRank [][]*lane
	given  map[string]bool
}

type lane struct {
	kind    trigger.Kind
	waiting []candidate
}

func (q *queue) push(c candidate, r rank) {
	for int(r) >= len(q.byRank) {
		q.byRank = append(q.byRank, nil)
	}
	kind := c.changes[len(c.changes)-1].Kind
	i := slices.IndexFunc(q.byRank[r], func(l *lane) bool { return l.kind == kind })
	if i < 0 {
		i, q.byRank[r] = len(q.byRank[r]), append(q.byRank[r], &lane{kind: kind})
	}
	q.byRank[r][i].waiting = append(q.byRank[r][i].waiting, c)
}

func (q *queue) pop(worst rank) (candidate, bool) {
	if q.given == nil {
		q.given = map[string]bool{}
	}
	for r := rank(0); r <= worst && int(r) < len(q.byRank); r++ {
		for len(q.byRank[r]) > 0 {
			first := q.byRank[r][0]
			c := first.waiting[0]
			if first.waiting, q.byRank[r] = first.waiting[1:], q.byRank[r][1:]; len(first.waiting) > 0 {
				q.byRank[r] = append(q.byRank[r], first)
			}
			if key := keyOf(c.changes); !q.given[key] {
				q.given[key] = true
				return c, true
			}
		}
	}
	return candidate{}, false
}

// keyOf is the same for two triggers that differ only in an order that does not matter.
func keyOf(t trigger.Trigger) string {
	t = slices.Clone(t)
	slices.SortStableFunc(t, func(a, b trigger.Change) int { return cmp.Compare(a.Name, b.Name) })
	return strings.Join(t.Strings(), "\x00")
}
