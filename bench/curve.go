package bench

import (
	"maps"
	"math"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/chart"
	"github.com/sandboxscan/sandboxscan/internal/research/stats"
)

// A Curve says what a detector would flag at each threshold on its scores. A case
// with no score ranks below all others, and no threshold flags it.
type Curve struct {
	// Points has one for each score that was given, from the highest.
	Points []CurvePoint `json:"points"`
	// ROCArea is the area under the ROC curve, and AveragePrecision that under the steps of the
	// precision-recall curve. They are nil unless some cases have the behaviour and some do not.
	ROCArea          *float64 `json:"roc_area"`
	AveragePrecision *float64 `json:"average_precision"`
	// Best is nil if no threshold has a defined MCC.
	Best *Threshold `json:"best"`
}

// A CurvePoint counts the cases whose score is at least its threshold.
type CurvePoint struct {
	Threshold float64 `json:"threshold"`
	TP        int     `json:"tp"`
	FP        int     `json:"fp"`
}

// A Threshold is the score with the best MCC, and how a detector does if it flags from there up.
type Threshold struct {
	Value float64 `json:"value"`
	// HeldOut says that it was chosen on the pooled cases, and is scored on others. If it is
	// false, it was chosen on the very cases that it is scored on, which flatters it.
	HeldOut bool `json:"held_out"`
	// Score counts the cases with no score as inconclusive.
	Score
}

// newCurve chooses its threshold on the tuning cases if they allow it, and otherwise on its own.
func newCurve(detector string, b sandboxscan.Behaviour, cases, tuning []CaseResult) *Curve {
	r := newRanking(detector, b, cases)
	if len(r.points) == 0 {
		return nil
	}
	c := &Curve{Points: r.points}
	if r.with > 0 && r.without > 0 {
		c.ROCArea, c.AveragePrecision = new(area(r.roc())), new(area(r.precisionRecall()))
	}
	threshold, heldOut := newRanking(detector, b, tuning).best()
	found := heldOut
	if !heldOut {
		threshold, found = r.best()
	}
	if found {
		c.Best = &Threshold{threshold, heldOut, newScore(r.countsAt(threshold))}
	}
	return c
}

// A ranking is a curve's points, and the numbers of cases with the behaviour and without it.
type ranking struct {
	points        []CurvePoint
	with, without int
	// unscored counts the cases that have no score.
	unscored int
}

func newRanking(detector string, b sandboxscan.Behaviour, cases []CaseResult) (r ranking) {
	byScore := map[float64]CurvePoint{}
	for _, c := range cases {
		score, scored := c.Scores[detector][b]
		at := byScore[score]
		if c.has(b) {
			r.with, at.TP = r.with+1, at.TP+1
		} else {
			r.without, at.FP = r.without+1, at.FP+1
		}
		if scored {
			byScore[score] = at
		} else {
			r.unscored++
		}
	}
	var above CurvePoint
	for _, score := range slices.Backward(slices.Sorted(maps.Keys(byScore))) {
		above = CurvePoint{score, above.TP + byScore[score].TP, above.FP + byScore[score].FP}
		r.points = append(r.points, above)
	}
	return r
}

func (t Table) ranking() ranking {
	return ranking{points: t.Curve.Points, with: t.TP + t.FN, without: t.FP + t.TN}
}

func (r ranking) countsAt(threshold float64) Counts {
	var at CurvePoint
	for _, point := range r.points {
		if point.Threshold >= threshold {
			at = point
		}
	}
	return Counts{TP: at.TP, FP: at.FP, FN: r.with - at.TP, TN: r.without - at.FP, Inconclusive: r.unscored}
}

// best returns the highest of the thresholds with the best MCC.
func (r ranking) best() (threshold float64, found bool) {
	highest := math.Inf(-1)
	for _, p := range r.points {
		mcc := stats.Matthews(p.TP, p.FP, r.with-p.TP, r.without-p.FP)
		if mcc != nil && *mcc > highest {
			highest, threshold, found = *mcc, p.Threshold, true
		}
	}
	return threshold, found
}

// toTheEnd adds the point at which every case is flagged.
func (r ranking) toTheEnd() []CurvePoint {
	return append(slices.Clone(r.points), CurvePoint{TP: r.with, FP: r.without})
}

// roc has recall against the rate of false positives.
func (r ranking) roc() []chart.Point {
	line := []chart.Point{{}}
	for _, p := range r.toTheEnd() {
		line = append(line, chart.Point{X: float64(p.FP) / float64(r.without), Y: float64(p.TP) / float64(r.with)})
	}
	return line
}

// precisionRecall goes in steps, since a straight line between two points would claim a precision that no threshold has.
func (r ranking) precisionRecall() (line []chart.Point) {
	before := 0.0
	for _, p := range r.toTheEnd() {
		recall, precision := float64(p.TP)/float64(r.with), float64(p.TP)/float64(p.TP+p.FP)
		line = append(line, chart.Point{X: before, Y: precision}, chart.Point{X: recall, Y: precision})
		before = recall
	}
	return line
}

func area(line []chart.Point) (sum float64) {
	for i, p := range line[1:] {
		sum += (p.X - line[i].X) * (p.Y + line[i].Y) / 2
	}
	return sum
}
