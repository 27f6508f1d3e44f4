package stats_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/research/stats"
)

func TestSignFlip(t *testing.T) {
	for _, c := range []struct {
		leads []int
		want  float64
	}{
		{nil, 1},
		{[]int{40}, 1},
		{[]int{9, 0, 5, 7}, 2.0 / 8},
		{[]int{-3, -2, 1}, 4.0 / 8}, // of the sums ±6, ±4, ±2, 0 and 0
		{append(slices.Repeat([]int{1}, 9), -1), stats.McNemar(1, 9)},
	} {
		if got := stats.SignFlip(c.leads); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%v gives %v, want %v", c.leads, got, c.want)
		}
	}
}

func TestPigeonholeIsWideWhereEitherGroupingDecides(t *testing.T) {
	grid := func(hit func(row, column int) bool) (all []stats.Observation) {
		for i := range 100 {
			all = append(all, stats.Observation{Row: fmt.Sprint(i / 10), Column: fmt.Sprint(i % 10), Hit: hit(i/10, i%10)})
		}
		return all
	}
	// Half of ten clusters are hits, so a resample's share is binomial, with its tails at 2 and 8 of 10.
	for name, hit := range map[string]func(int, int) bool{
		"row":    func(row, _ int) bool { return row < 5 },
		"column": func(_, column int) bool { return column < 5 },
	} {
		if low, high := stats.Pigeonhole(grid(hit)); low != 0.2 || high != 0.8 {
			t.Errorf("by %s, got %v to %v", name, low, high)
		}
	}
	for hits, observations := range map[int][]stats.Observation{
		100: grid(func(int, int) bool { return true }),
		1:   {{Row: "a", Hit: true}, {Row: "a"}},
		2:   {{Hit: true}, {Column: "a", Hit: true}, {}},
	} {
		exactLow, exactHigh := stats.ClopperPearson(hits, len(observations))
		if low, high := stats.Pigeonhole(observations); low > exactLow || high < exactHigh {
			t.Errorf("with %d hits, %v to %v is narrower than the exact interval", hits, low, high)
		}
	}
}
