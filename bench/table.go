package bench

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/research/stats"
)

// A Table is the confusion table of one detector for one behaviour.
type Table struct {
	Detector  string                `json:"detector"`
	Behaviour sandboxscan.Behaviour `json:"behaviour"`
	// Score is over all cases. An inconclusive one counts as not flagged.
	Score
	// Conclusive leaves out the inconclusive cases.
	Conclusive Score `json:"conclusive"`
	// Families are sorted by name.
	Families []FamilyCounts `json:"families"`
	// The means give each family the same weight, and are over the families
	// in which the rate is defined. With no such family, a mean is nil.
	MeanRecall            *float64 `json:"mean_recall"`
	MeanFalsePositiveRate *float64 `json:"mean_false_positive_rate"`

	// Clustered is nil unless cases have a host or a mechanism.
	Clustered *ClusteredRates `json:"clustered,omitempty"`
	// Funnel is nil unless a case with the behaviour has a canary.
	Funnel *Funnel `json:"funnel,omitempty"`
	// Curve is nil unless the detector gave scores.
	Curve *Curve `json:"curve,omitempty"`
}

// Counts are true and false positives and negatives, which add up to the number
// of cases. A positive is a case that was flagged for the behaviour.
type Counts struct {
	TP int `json:"tp"`
	FP int `json:"fp"`
	FN int `json:"fn"`
	TN int `json:"tn"`
	// Inconclusive counts the cases among FN and TN that the detector could not finish.
	Inconclusive int `json:"inconclusive"`
}

// FamilyCounts are the counts of one family.
type FamilyCounts struct {
	Family string `json:"family"`
	Counts
}

// A Score is counts and their statistics. One that is undefined is nil, and null in JSON.
type Score struct {
	Counts
	Recall            *Rate    `json:"recall"`
	Precision         *Rate    `json:"precision"`
	FalsePositiveRate *Rate    `json:"false_positive_rate"`
	FalseNegativeRate *Rate    `json:"false_negative_rate"`
	F1                *float64 `json:"f1"`
	// MCC is the Matthews correlation.
	MCC *float64 `json:"mcc"`
}

// A Rate is a proportion with its 95% interval, which is exact (Clopper-Pearson) except in [ClusteredRates].
type Rate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func newTable(detector string, b sandboxscan.Behaviour, cases []CaseResult) Table {
	conclusive := slices.DeleteFunc(slices.Clone(cases), func(c CaseResult) bool { return c.isInconclusive(detector, b) })
	t := Table{
		Detector: detector, Behaviour: b, Families: []FamilyCounts{},
		Score: newScore(count(detector, b, cases)), Conclusive: newScore(count(detector, b, conclusive)),
	}
	names, families := groupBy(cases, familyOf)
	var recalls, falsePositiveRates []float64
	for _, family := range names {
		counts := count(detector, b, families[family])
		t.Families = append(t.Families, FamilyCounts{family, counts})
		if recall := share(counts.TP, counts.FN); recall != nil {
			recalls = append(recalls, *recall)
		}
		if rate := share(counts.FP, counts.TN); rate != nil {
			falsePositiveRates = append(falsePositiveRates, *rate)
		}
	}
	t.MeanRecall, t.MeanFalsePositiveRate = mean(recalls), mean(falsePositiveRates)
	return t
}

func familyOf(c CaseResult) string { return c.Family }

// groupBy divides cases by a name, and returns the names sorted.
func groupBy(cases []CaseResult, nameOf func(CaseResult) string) (names []string, groups map[string][]CaseResult) {
	groups = map[string][]CaseResult{}
	for _, c := range cases {
		groups[nameOf(c)] = append(groups[nameOf(c)], c)
	}
	return slices.Sorted(maps.Keys(groups)), groups
}

// A grade sets what a detector said of a case against the case's labels. Its
// value is the name by which the HTML page's stylesheet knows it.
type grade string

const (
	caught     grade = "caught"
	falseAlarm grade = "false-alarm"
	missed     grade = "missed"
	quiet      grade = "quiet"
	// inconclusive is shown beside the others, and never replaces one.
	inconclusive grade = "inconclusive"
)

func (c CaseResult) grade(detector string, b sandboxscan.Behaviour) grade {
	switch flagged := c.flaggedBy(detector, b); {
	case flagged && c.has(b):
		return caught
	case flagged:
		return falseAlarm
	case c.has(b):
		return missed
	}
	return quiet
}

func (g grade) isRight() bool { return g == caught || g == quiet }

func count(detector string, b sandboxscan.Behaviour, cases []CaseResult) Counts {
	n := map[grade]int{}
	for _, c := range cases {
		n[c.grade(detector, b)]++
		if c.isInconclusive(detector, b) {
			n[inconclusive]++
		}
	}
	return Counts{TP: n[caught], FP: n[falseAlarm], FN: n[missed], TN: n[quiet], Inconclusive: n[inconclusive]}
}

func newScore(n Counts) Score {
	return Score{
		Counts: n, Recall: newRate(n.TP, n.FN), Precision: newRate(n.TP, n.FP),
		FalsePositiveRate: newRate(n.FP, n.TN), FalseNegativeRate: newRate(n.FN, n.TP),
		F1: share(2*n.TP, n.FP+n.FN), MCC: stats.Matthews(n.TP, n.FP, n.FN, n.TN),
	}
}

func newRate(count, others int) *Rate {
	value := share(count, others)
	if value == nil {
		return nil
	}
	low, high := stats.ClopperPearson(count, count+others)
	return &Rate{*value, low, high}
}

// share returns count/(count+others), or nil if both are zero.
func share(count, others int) *float64 {
	if count+others == 0 {
		return nil
	}
	return new(float64(count) / float64(count+others))
}

func mean(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	return new(stat.Mean(values, nil))
}
