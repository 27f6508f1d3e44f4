package bench

import (
	"time"

	"github.com/sandboxscan/sandboxscan/internal/research/stats"
)

// Timings are wall times in milliseconds, taken while other cases were running.
type Timings struct {
	// BuildMS is the time that compilers took to make the Built modules that were not cached.
	BuildMS float64 `json:"build_ms"`
	Built   int     `json:"built"`
	// Compile is the sandbox's time to make a module ready to run.
	Compile *Latency `json:"compile"`
	// Detectors has each detector's time for a case, without building or compiling.
	Detectors map[string]*Latency `json:"detectors"`
	// Apart has the same for each set that is scored apart, which Compile and Detectors leave out.
	Apart map[string]SetTimings `json:"apart,omitempty"`
}

// SetTimings are as in [Timings], over the cases of one set.
type SetTimings struct {
	Compile   *Latency            `json:"compile"`
	Detectors map[string]*Latency `json:"detectors"`
}

// A Latency is the median and the 95th percentile over cases, in milliseconds.
// It is nil, and null in JSON, where nothing was measured.
type Latency struct {
	P50 float64 `json:"p50_ms"`
	P95 float64 `json:"p95_ms"`
}

func newTimings(detectors []DetectorSummary, all []*judgement, bySet map[string][]*judgement) Timings {
	pooled := newSetTimings(detectors, bySet[""])
	t := Timings{Compile: pooled.Compile, Detectors: pooled.Detectors}
	for _, j := range all {
		if j.of.Build.Duration > 0 {
			t.BuildMS += milliseconds(j.of.Build.Duration)
			t.Built++
		}
	}
	for name, set := range bySet {
		if name == "" {
			continue
		}
		if t.Apart == nil {
			t.Apart = map[string]SetTimings{}
		}
		t.Apart[name] = newSetTimings(detectors, set)
	}
	return t
}

func newSetTimings(detectors []DetectorSummary, set []*judgement) SetTimings {
	t := SetTimings{newLatency(set, func(j *judgement) time.Duration { return j.CompileTime }), map[string]*Latency{}}
	for _, d := range detectors {
		t.Detectors[d.Name] = newLatency(set, func(j *judgement) time.Duration { return j.Latency[d.Name] })
	}
	return t
}

func newLatency(judgements []*judgement, timeOf func(*judgement) time.Duration) *Latency {
	var times []float64
	for _, j := range judgements {
		if d := timeOf(j); d > 0 {
			times = append(times, milliseconds(d))
		}
	}
	if len(times) == 0 {
		return nil
	}
	return &Latency{stats.Quantile(0.5, times), stats.Quantile(0.95, times)}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
