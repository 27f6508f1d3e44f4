package bench

import (
	"fmt"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/research/stats"
)

// A Comparison is an exact McNemar test of whether two detectors are right equally often.
type Comparison struct {
	Behaviour sandboxscan.Behaviour `json:"behaviour"`
	// First and Second are the names of the detectors.
	First  string `json:"first"`
	Second string `json:"second"`
	// OnlyFirst and OnlySecond count the cases that just that detector got right.
	OnlyFirst  int `json:"only_first"`
	OnlySecond int `json:"only_second"`
	// P is two-sided.
	P float64 `json:"p"`
	// AdjustedP has Holm's correction for all the comparisons on the same set of cases.
	AdjustedP float64 `json:"adjusted_p"`
	// Clustered is nil unless cases have a host or a mechanism.
	Clustered *ClusteredTest `json:"clustered,omitempty"`
}

// A pair is a case, and whether each of two answers to it is right.
type pair struct {
	CaseResult
	first, second bool
}

// lead is 1 if only the first is right, -1 if only the second is, and otherwise 0.
func (p pair) lead() int {
	switch {
	case p.first == p.second:
		return 0
	case p.first:
		return 1
	}
	return -1
}

// everyPair is the family of tests on a set of cases.
const everyPair = "one for each behaviour and pair of detectors"

func newComparisons(detectors []DetectorSummary, tables []Table, cases []CaseResult) []Comparison {
	comparisons := []Comparison{}
	for _, b := range sandboxscan.Behaviours() {
		if !occurs(tables, b) {
			continue // Holm's correction grows with each test, and these could show nothing
		}
		names := lookingFor(detectors, b)
		for i, first := range names {
			for _, second := range names[i+1:] {
				var pairs []pair
				for _, c := range cases {
					pairs = append(pairs, pair{c, c.grade(first, b).isRight(), c.grade(second, b).isRight()})
				}
				comparisons = append(comparisons, newComparison(b, first, second, pairs))
			}
		}
	}
	correct(comparisons)
	return comparisons
}

func newComparison(b sandboxscan.Behaviour, first, second string, pairs []pair) Comparison {
	c := Comparison{Behaviour: b, First: first, Second: second, Clustered: newClusteredTest(pairs)}
	for _, p := range pairs {
		c.OnlyFirst += max(p.lead(), 0)
		c.OnlySecond += max(-p.lead(), 0)
	}
	c.P = stats.McNemar(c.OnlyFirst, c.OnlySecond)
	return c
}

// correct applies Holm's correction to a family of McNemar tests, and by themselves to its tests by cluster.
func correct(family []Comparison) {
	var plain, clustered []float64
	for _, c := range family {
		plain = append(plain, c.P)
		if c.Clustered != nil {
			clustered = append(clustered, c.Clustered.p())
		}
	}
	plain, clustered = stats.Holm(plain), stats.Holm(clustered)
	for i, c := range family {
		family[i].AdjustedP = plain[i]
		if c.Clustered != nil {
			c.Clustered.AdjustedP, clustered = clustered[0], clustered[1:]
		}
	}
}

// testColumns are the headers of [Comparison.testCells].
func testColumns(clustered bool) []string {
	if clustered {
		return []string{"p", "corrected p", "p by host", "p by mechanism", "corrected p by cluster"}
	}
	return []string{"p", "corrected p"}
}

func (c Comparison) testCells(clustered bool) []string {
	cells := []string{probability(c.P), probability(c.AdjustedP)}
	switch {
	case !clustered:
		return cells
	case c.Clustered == nil:
		return append(cells, undefined, undefined, undefined)
	}
	return append(cells, probability(c.Clustered.ByHost), probability(c.Clustered.ByMechanism), probability(c.Clustered.AdjustedP))
}

// testNote names the family of tests over which p-values were corrected.
func testNote(size int, family string, clustered bool) string {
	note := fmt.Sprintf("p is from the exact McNemar test. Holm's correction is for %s: %s.", table.Count(size, "test"), family)
	if clustered {
		note += " The tests by host and by mechanism swap the two answers a whole cluster at a time, and the larger p of the two is corrected."
	}
	return note
}
