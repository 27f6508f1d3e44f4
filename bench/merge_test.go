package bench_test

import (
	"encoding/json"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/internal/base/shard"
)

func TestMergedShardsEqualOneRun(t *testing.T) {
	cases := append(sample(t), sandboxscan.Case{Name: "unbuilt", Family: "c", Build: sandboxscan.Build{Unavailable: "install clang"}})
	cases = append(cases, crossed("test")[:10]...)
	cases[len(cases)-2].Build.Failed = "no such host"
	cases[1].Build.Compiler, cases[2].Build.Compiler = "second", "first"
	detectors := []sandboxscan.Detector{obedient, silent, scoring}
	untimed := func(r *bench.Report) string {
		r.Timings = bench.Timings{}
		encoded, _ := json.Marshal(r)
		return string(encoded)
	}
	want := untimed(run(t, cases, detectors...))
	for _, count := range []int{1, 2, len(cases) + 1} {
		shards := make([]*bench.Report, count)
		for i := range shards {
			report, err := bench.Run(t.Context(), shard.Deal(shard.Shard{Index: i, Count: count}, cases), detectors, bench.Options{Partial: true})
			if err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal([]byte(untimed(report)), &shards[i]); err != nil {
				t.Fatal(err)
			}
		}
		merged, err := bench.Merge(shards)
		if err != nil {
			t.Fatal(err)
		}
		if merged.Timings.Detectors[obedient.Name] == nil || merged.Timings.Apart["test"].Detectors[obedient.Name] == nil {
			t.Errorf("%d shards: the timings are lost", count)
		}
		if got := untimed(merged); got != want {
			t.Errorf("%d shards give\n%s\nwant\n%s", count, got, want)
		}
		shards[0].Cases = nil
		if _, err := bench.Merge(shards); err == nil {
			t.Errorf("%d shards: a damaged one was merged", count)
		}
	}
}

func TestShardsThatWereNotRunAlikeAreNotMerged(t *testing.T) {
	part := func(guard bool, detectors ...sandboxscan.Detector) *bench.Report {
		report, err := bench.Run(t.Context(), sample(t)[:1], detectors, bench.Options{Partial: true, Guard: guard})
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	tuned := obedient
	tuned.Settings = "another command"
	for name, second := range map[string]*bench.Report{"detectors": part(false, silent), "settings": part(false, tuned), "guard": part(true, obedient)} {
		if _, err := bench.Merge([]*bench.Report{part(false, obedient), second}); err == nil {
			t.Errorf("shards that differ in their %s were merged", name)
		}
	}
}
