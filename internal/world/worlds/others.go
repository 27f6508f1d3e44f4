package worlds

import (
	"cmp"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// Other returns the nth variation of a world, counting from 1. It has another seed
// and another date, and the same secrets. The dates in the rules come first, then random ones.
func Other(w sandboxscan.World, n int) sandboxscan.World {
	random := newRandom(w.Seed+uint64(n), "other world")
	start := cmp.Or(w.Clock, DefaultStart)
	w.Seed = random.Uint64()
	if dates := rules.Dates(); n <= len(dates) {
		w.Clock = dates[n-1].After(start)
	} else {
		const tenYears = 3652 * 24 * time.Hour
		w.Clock = start.Add(time.Duration(random.Int64N(int64(tenYears)))).Truncate(time.Second)
	}
	return w
}
