// Package stats has the statistics of the bench.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// ClopperPearson returns the exact 95% interval for a proportion. Total must not be zero.
func ClopperPearson(count, total int) (low, high float64) {
	const tail = 0.025
	k, n := float64(count), float64(total)
	low, high = 0, 1 // for a count of none or of all, where the beta distribution is undefined
	if count > 0 {
		low = distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile(tail)
	}
	if count < total {
		high = distuv.Beta{Alpha: k + 1, Beta: n - k}.Quantile(1 - tail)
	}
	return low, high
}

// McNemar returns the exact two-sided p-value for two classifiers, given how
// many cases only the first got right and how many only the second did.
func McNemar(onlyFirst, onlySecond int) float64 {
	tail := distuv.Binomial{N: float64(onlyFirst + onlySecond), P: 0.5}.CDF(float64(min(onlyFirst, onlySecond)))
	return min(1, 2*tail)
}

// Holm returns p-values corrected for having been tested together. Of n values,
// the smallest is multiplied by n, the next by n-1 and so on, and none may end
// up below one that was smaller.
func Holm(p []float64) []float64 {
	sorted, order := slices.Clone(p), make([]int, len(p))
	floats.Argsort(sorted, order)
	adjusted, highest := make([]float64, len(p)), 0.0
	for rank, i := range order {
		highest = max(highest, min(1, float64(len(p)-rank)*p[i]))
		adjusted[i] = highest
	}
	return adjusted
}

// Matthews returns the correlation of a confusion table. It is undefined, and
// so nil, if a row or a column is empty.
func Matthews(tp, fp, fn, tn int) *float64 {
	margins := float64(tp+fp) * float64(tp+fn) * float64(tn+fp) * float64(tn+fn)
	if margins == 0 {
		return nil
	}
	return new((float64(tp)*float64(tn) - float64(fp)*float64(fn)) / math.Sqrt(margins))
}

// Quantile returns the smallest of the values that has a share p of them at or
// below it. There must be at least one.
func Quantile(p float64, values []float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}
