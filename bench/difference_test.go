package bench_test

import (
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
)

func TestCompare(t *testing.T) {
	before := run(t, []sandboxscan.Case{
		saying("lost", "flag", leak), saying("won", "note", leak), saying("calmed", "flag", nil), saying("broken", "note", nil),
		saying("same", "flag", leak), saying("relabelled", "flag", leak), saying("gone", "flag", leak),
	}, obedient, silent)
	tuned := obedient
	tuned.Settings = "tuned"
	after := run(t, []sandboxscan.Case{
		saying("added", "flag", leak), saying("same", "flag", leak), saying("relabelled", "flag", nil),
		saying("lost", "note", leak), saying("won", "flag", leak), saying("calmed", "note", nil), saying("broken", "fail", nil),
	}, tuned)
	d, err := bench.Compare(before, after)
	if err != nil || !d.Worse || len(d.Flips) != 4 {
		t.Fatalf("got %+v, %v", d, err)
	}
	var text strings.Builder
	if err := d.Write(&text, bench.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	expect(t, text.String(), `settings of obedient not recorded tuned`, `pooled leak obedient 2 \(1\) 2 \(0\) 1 2 1 1\n`,
		`fake/lost obedient leak caught missed WORSE fake/broken obedient - finished inconclusive WORSE: it broke fake/won obedient leak missed caught better`,
		`old report has them: silent, fake/gone`, `new report has them: fake/added`, `labels differ: fake/relabelled`, `2 answers got worse, and 2 better`)
}

func TestWhatOnlyGotBetterIsNotWorse(t *testing.T) {
	blind := silent
	blind.Name = obedient.Name
	d, err := bench.Compare(run(t, crossed("test"), blind), run(t, crossed("test"), obedient))
	if err != nil {
		t.Fatal(err)
	}
	if test := d.Tests[0]; d.Worse || test.Set != "test" || test.OnlySecond != 12 || test.AdjustedP > 0.001 || test.Clustered.AdjustedP != 0.5 {
		t.Errorf("got %+v", d)
	}
}

func TestReportsWithNothingInCommonAreNotCompared(t *testing.T) {
	before := run(t, crossed("")[:1], obedient)
	for want, after := range map[string]*bench.Report{"no detector": run(t, crossed("")[:1], silent), "no case": run(t, crossed("")[1:2], obedient)} {
		if _, err := bench.Compare(before, after); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
