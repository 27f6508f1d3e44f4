package stats_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sandboxscan/sandboxscan/internal/research/stats"
)

func check(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-7) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestClopperPearson(t *testing.T) {
	for _, test := range []struct {
		count, total int
		low, high    float64
	}{
		// SciPy's documentation of BinomTestResult.proportion_ci.
		{7, 50, 0.05819170033997342, 0.26739600249700846},
		// As statsmodels 0.13.5 computes them.
		{8, 10, 0.4439045376923585, 0.9747892736731666},
		{0, 10, 0, 0.30849710781876083},
		{10, 10, 0.6915028921812392, 1},
	} {
		low, high := stats.ClopperPearson(test.count, test.total)
		check(t, "interval", []float64{low, high}, test.low, test.high)
	}
}

func TestMcNemar(t *testing.T) {
	// The first pair is table 1 of Fagerland, Lydersen and Laake (2013). The
	// p-values are as statsmodels 0.13.5 computes them.
	got := []float64{stats.McNemar(1, 7), stats.McNemar(12, 5), stats.McNemar(1, 9), stats.McNemar(90, 56), stats.McNemar(0, 0), stats.McNemar(3, 4)}
	check(t, "p", got, 0.0703125, 0.143463134765625, 0.021484375, 0.006118703375463678, 1, 1)
	for n := range 2000 {
		if p := stats.McNemar(n, n); p != 1 {
			t.Errorf("a tie at %d has p = %v", n, p)
		}
	}
}

func TestHolm(t *testing.T) {
	p := []float64{0.01, 0.04, 0.03, 0.005, 0.6}
	before := slices.Clone(p)
	check(t, "as statsmodels 0.13.5", stats.Holm(p), 0.04, 0.09, 0.09, 0.025, 0.6)
	check(t, "the input", p, before...)
}

func TestMatthews(t *testing.T) {
	documented := stats.Matthews(2, 1, 1, 0)
	large := stats.Matthews(112, 48, 10, 68)
	check(t, "scikit-learn's documented example, and its result on a larger table", []float64{*documented, *large}, -1.0/3, 0.5369559247691834)
	if stats.Matthews(0, 0, 5, 3) != nil {
		t.Error("it is defined for a detector that flags nothing")
	}
}

func TestQuantile(t *testing.T) {
	values := []float64{50, 15, 40, 20, 35}
	check(t, "nearest rank", []float64{stats.Quantile(0.5, values), stats.Quantile(0.95, values)}, 35, 50)
}
