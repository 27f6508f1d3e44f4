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

// A queue decides which worlds are run, since there are far more than the budget allows.
//
// It gives out the best rank first. Within a rank there is a lane for each kind of
// change, going by a world's last change, and the lanes take turns. So a thousand dates
// cannot hold up one argument. A world that was queued twice is given out once.
type queue struct {
	byRank [][]*lane
	taken  map[string]bool // by keyOf
}

// A lane has the candidates of one rank and kind, oldest first. It is never empty.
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

// take returns the next few candidates. Unless guessing, it leaves those that rank as likely or worse.
func (q *queue) take(most int, guessing bool) (next []candidate) {
	ranks := q.byRank
	if !guessing {
		ranks = atMost(int(likely), ranks)
	}
	for r := range ranks {
		for len(ranks[r]) > 0 && len(next) < most {
			front := ranks[r][0]
			c := front.waiting[0]
			front.waiting, ranks[r] = front.waiting[1:], ranks[r][1:]
			if len(front.waiting) > 0 {
				ranks[r] = append(ranks[r], front)
			}
			if key := keyOf(c.changes); !q.taken[key] {
				q.taken[key] = true
				next = append(next, c)
			}
		}
	}
	return next
}

// keyOf is the same for two triggers that differ only in the order of changes to
// different names. Arguments have no name, and so keep their order.
func keyOf(t trigger.Trigger) string {
	t = slices.Clone(t)
	slices.SortStableFunc(t, func(a, b trigger.Change) int { return cmp.Compare(a.Name, b.Name) })
	return strings.Join(t.Strings(), "\x00")
}
