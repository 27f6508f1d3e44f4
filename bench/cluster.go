package bench

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/research/stats"
)

// The traits that make cases depend on each other.
const (
	hostTrait      = "host"
	mechanismTrait = "mechanism"
)

// ClusteredRates have intervals from resampling hosts and mechanisms, which are never narrower than the exact ones.
type ClusteredRates struct {
	Recall            *Rate `json:"recall"`
	FalsePositiveRate *Rate `json:"false_positive_rate"`
}

// A ClusteredTest has the p-values of exact permutation tests, in which two detectors swap
// their answers for all the cases of a host at once, or for all those of a mechanism.
type ClusteredTest struct {
	ByHost      float64 `json:"p_by_host"`
	ByMechanism float64 `json:"p_by_mechanism"`
	// AdjustedP is the larger of the two, with Holm's correction as in [Comparison].
	AdjustedP float64 `json:"adjusted_p"`
}

// p is the larger, since a difference has to hold over hosts and over mechanisms.
func (t ClusteredTest) p() float64 { return max(t.ByHost, t.ByMechanism) }

func (c CaseResult) isInACluster() bool {
	return c.Traits[hostTrait] != "" || c.Traits[mechanismTrait] != ""
}

func (s Set) isClustered() bool { return slices.ContainsFunc(s.Cases, CaseResult.isInACluster) }

// hasTooFewClusters reports whether even a detector that won in every cluster would not pass the correction.
func (s Set) hasTooFewClusters() bool {
	hosts, _ := groupBy(s.Cases, traitOf(hostTrait))
	mechanisms, _ := groupBy(s.Cases, traitOf(mechanismTrait))
	leastP := math.Exp2(float64(1 - min(len(hosts), len(mechanisms))))
	return s.isClustered() && leastP*float64(len(s.Comparisons)) >= significant
}

func newClusteredRates(detector string, b sandboxscan.Behaviour, cases []CaseResult) *ClusteredRates {
	if !slices.ContainsFunc(cases, CaseResult.isInACluster) {
		return nil
	}
	flaggedAmong := func(has bool) *Rate {
		var observations []stats.Observation
		hits := 0
		for _, c := range cases {
			if c.has(b) != has {
				continue
			}
			observations = append(observations, stats.Observation{Row: c.Traits[hostTrait], Column: c.Traits[mechanismTrait], Hit: c.flaggedBy(detector, b)})
			if c.flaggedBy(detector, b) {
				hits++
			}
		}
		rate := newRate(hits, len(observations)-hits)
		if rate != nil {
			rate.Low, rate.High = stats.Pigeonhole(observations)
		}
		return rate
	}
	return &ClusteredRates{flaggedAmong(true), flaggedAmong(false)}
}

// widest returns the rates by cluster if there are any, and otherwise the exact ones.
func (t Table) widest() (recall, falsePositiveRate *Rate) {
	if t.Clustered != nil {
		return t.Clustered.Recall, t.Clustered.FalsePositiveRate
	}
	return t.Recall, t.FalsePositiveRate
}

// intervalsAre says how the intervals of [Table.widest] come about.
func (s Set) intervalsAre() string {
	if s.isClustered() {
		return "95% intervals by host and mechanism"
	}
	return "exact 95% intervals"
}

func newClusteredTest(pairs []pair) *ClusteredTest {
	if !slices.ContainsFunc(pairs, pair.isInACluster) {
		return nil
	}
	return &ClusteredTest{ByHost: stats.SignFlip(leadsBy(hostTrait, pairs)), ByMechanism: stats.SignFlip(leadsBy(mechanismTrait, pairs))}
}

// leadsBy adds up the leads in each cluster. A case without the trait is a cluster by itself.
func leadsBy(trait string, pairs []pair) (leads []int) {
	places := map[string]int{}
	for _, p := range pairs {
		cluster := p.Traits[trait]
		_, known := places[cluster]
		if !known || cluster == "" {
			places[cluster], leads = len(leads), append(leads, 0)
		}
		leads[places[cluster]] += p.lead()
	}
	return leads
}

// traits returns the kinds of trait that any of the cases has, sorted.
func traits(cases []CaseResult) []string {
	kinds := map[string]string{}
	for _, c := range cases {
		maps.Copy(kinds, c.Traits)
	}
	return slices.Sorted(maps.Keys(kinds))
}

func traitOf(kind string) func(CaseResult) string {
	return func(c CaseResult) string { return cmp.Or(c.Traits[kind], "none") }
}
