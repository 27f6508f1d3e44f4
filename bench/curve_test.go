package bench_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
)

func scored(apart string, leaks, harmless []string) (cases []sandboxscan.Case) {
	for i, score := range slices.Concat(leaks, harmless) {
		c := saying(fmt.Sprint(apart, i), "note-"+score, nil)
		if i < len(leaks) {
			c.Labels = leak
		}
		c.Apart = apart
		cases = append(cases, c)
	}
	return cases
}

func TestAreasCountTiesAndCasesWithNoScore(t *testing.T) {
	curve := run(t, scored("", []string{"9", "5", "NaN"}, []string{"5", "1", "none"}), scoring).Tables[0].Curve
	// Of nine pairs, five are in the right order and two are tied.
	if math.Abs(*curve.ROCArea-6.0/9) > 1e-9 || math.Abs(*curve.AveragePrecision-(1+2.0/3+3.0/6)/3) > 1e-9 {
		t.Errorf("got the areas %v and %v", *curve.ROCArea, *curve.AveragePrecision)
	}
	if want := (bench.Counts{TP: 1, FN: 2, TN: 3, Inconclusive: 2}); curve.Best.Value != 9 || curve.Best.Counts != want || curve.Best.HeldOut {
		t.Errorf("got %+v", curve.Best)
	}
}

func TestAThresholdIsChosenOnThePooledCasesIfThereAreAny(t *testing.T) {
	test := scored("test", []string{"8", "4"}, []string{"2", "1"})
	both := run(t, append(scored("", []string{"7"}, []string{"5"}), test...), scoring)
	expect(t, written(t, both, "text", true), `leak scoring 1.00 1.00 0 \(0\) n/a 7 pooled cases 1 \(0\) 0.58`)
	expect(t, written(t, run(t, test, scoring), "text", false), ` 4 these cases 2 \(0\) 1.00`, `flatters`)
}
