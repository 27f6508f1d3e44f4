package stats

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// An Observation has a place in two crossed groupings. Row or Column is empty
// if it is in no cluster of that kind.
type Observation struct {
	Row, Column string
	Hit         bool
}

// Pigeonhole returns a 95% interval for the share of hits, by Owen's pigeonhole bootstrap:
// rows and columns are each drawn with replacement, and an observation counts as often as
// its row times its column. The interval is widened to hold the exact one, since a
// bootstrap sees no spread where all outcomes agree. There must be an observation.
func Pigeonhole(observations []Observation) (low, high float64) {
	const resamples, tail = 2000, 0.025
	hits := 0
	var rows, columns clusters
	for _, o := range observations {
		// One that is in no cluster at all is a row by itself.
		rows.add(o.Row, o.Column == "")
		columns.add(o.Column, false)
		if o.Hit {
			hits++
		}
	}
	low, high = ClopperPearson(hits, len(observations))
	if hits == 0 || hits == len(observations) {
		return low, high
	}
	random := rand.New(rand.NewPCG(1, 2)) // fixed, so that the same outcomes give the same interval
	var shares []float64
	for len(shares) < resamples {
		rows.draw(random)
		columns.draw(random)
		hit, all := 0, 0
		for i, o := range observations {
			weight := rows.weight(i) * columns.weight(i)
			all += weight
			if o.Hit {
				hit += weight
			}
		}
		if all > 0 {
			shares = append(shares, float64(hit)/float64(all))
		}
	}
	return min(low, Quantile(tail, shares)), max(high, Quantile(1-tail, shares))
}

// clusters are those of one grouping.
type clusters struct {
	names []string
	// of has each observation's cluster, or -1.
	of []int
	// drawn is how often each cluster is in the latest resample.
	drawn []int
}

func (c *clusters) add(name string, alone bool) {
	index := -1
	if name != "" {
		index = slices.Index(c.names, name)
	}
	if index < 0 && (name != "" || alone) {
		index, c.names, c.drawn = len(c.names), append(c.names, name), append(c.drawn, 0)
	}
	c.of = append(c.of, index)
}

func (c *clusters) draw(random *rand.Rand) {
	clear(c.drawn)
	for range c.drawn {
		c.drawn[random.IntN(len(c.drawn))]++
	}
}

func (c *clusters) weight(observation int) int {
	if c.of[observation] < 0 {
		return 1
	}
	return c.drawn[c.of[observation]]
}

// SignFlip returns the exact two-sided p-value of a paired permutation test in which two
// classifiers swap their answers a whole cluster at a time. It takes, for each cluster, how many
// more cases the first got right than the second. With clusters of one it is [McNemar].
func SignFlip(leads []int) float64 {
	// chance[n] is the chance that the positive leads add up to n, if each sign is a coin's toss.
	chance := []float64{1}
	ahead, behind := 0, 0
	for _, lead := range leads {
		ahead, behind = ahead+max(lead, 0), behind+max(-lead, 0)
		size := max(lead, -lead)
		next := make([]float64, len(chance)+size)
		floats.AddScaled(next[:len(chance)], 0.5, chance)
		floats.AddScaled(next[size:], 0.5, chance)
		chance = next
	}
	return min(1, 2*floats.Sum(chance[:min(ahead, behind)+1]))
}
