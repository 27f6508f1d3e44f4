package bench_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

var leak = []sandboxscan.Behaviour{sandboxscan.Leak}

// printing returns a case that prints its own name.
func printing(t *testing.T, family, name string, labels []sandboxscan.Behaviour) sandboxscan.Case {
	path := filepath.Join(t.TempDir(), "tool.wasm")
	if err := os.WriteFile(path, wasmtest.Encode(wasmtest.Printing(name)), 0o600); err != nil {
		t.Fatal(err)
	}
	return sandboxscan.Case{Name: name, Family: family, Labels: labels, Build: sandboxscan.Build{Path: path}}
}

// obedient does what a tool's output starts with: "flag", "note", "fail" or "panic".
var obedient = sandboxscan.Detector{
	Name: "obedient", Approach: sandboxscan.Dynamic, Behaviours: leak,
	Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		trace, err := tool.Run(ctx, world)
		finding := sandboxscan.Finding{Behaviour: sandboxscan.Leak, Severity: sandboxscan.Note}
		switch order, _, _ := strings.Cut(string(trace.Stdout), "-"); order {
		case "flag":
			finding.Severity = sandboxscan.Warning
		case "fail":
			err = errors.New("it broke")
		case "panic":
			panic("it crashed")
		}
		return sandboxscan.Result{Findings: []sandboxscan.Finding{finding}}, err
	},
}

var silent = sandboxscan.Detector{
	Name: "silent", Approach: sandboxscan.Static, Behaviours: leak,
	Detect: func(context.Context, sandboxscan.Tool, sandboxscan.World) (sandboxscan.Result, error) {
		return sandboxscan.Result{}, nil
	},
}

func run(t *testing.T, cases []sandboxscan.Case, detectors ...sandboxscan.Detector) *bench.Report {
	t.Helper()
	report, err := bench.Run(t.Context(), cases, detectors, bench.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func sample(t *testing.T) []sandboxscan.Case {
	copied, open := printing(t, "c", "flag-copy", leak), printing(t, "big", "flag-1", leak)
	copied.Apart, open.InPaperScope = "c", true
	return []sandboxscan.Case{
		open, printing(t, "big", "flag-2", leak), printing(t, "big", "flag-3", leak), printing(t, "big", "fail-1", leak),
		printing(t, "small", "note-1", leak),
		printing(t, "harmless", "flag-4", nil), printing(t, "harmless", "panic-1", nil), printing(t, "harmless", "note-2", nil),
		copied, {Name: "unbuilt", Family: "rust", Apart: "rust", Build: sandboxscan.Build{Unavailable: "Rust needs rustc"}},
	}
}

func TestTables(t *testing.T) {
	report := run(t, sample(t), obedient, silent)
	got := report.Tables[0]
	if want := (bench.Counts{TP: 3, FP: 1, FN: 2, TN: 2, Inconclusive: 2}); got.Counts != want || len(report.Cases) != 8 {
		t.Errorf("got %+v over %d cases", got.Counts, len(report.Cases))
	}
	if want := (bench.Counts{TP: 3, FP: 1, FN: 1, TN: 1}); got.Conclusive.Counts != want {
		t.Errorf("over conclusive cases, got %+v", got.Conclusive.Counts)
	}
	rates := []float64{got.Recall.Value, got.Precision.Value, got.FalsePositiveRate.Value, got.FalseNegativeRate.Value, *got.F1, *got.MeanRecall, *got.MeanFalsePositiveRate}
	if want := []float64{3.0 / 5, 3.0 / 4, 1.0 / 3, 2.0 / 5, 2.0 / 3, (3.0/4 + 0) / 2, 1.0 / 3}; !slices.Equal(rates, want) {
		t.Errorf("got the rates %v, want %v", rates, want)
	}
	if want := (bench.Counts{TP: 1, FP: 1, TN: 2, Inconclusive: 1}); report.PaperScope[0].Counts != want {
		t.Errorf("in the paper's scope, got %+v", report.PaperScope[0].Counts)
	}
	if c := report.Comparisons[0]; c.OnlyFirst != 3 || c.OnlySecond != 1 || c.P != 0.625 {
		t.Errorf("got the comparison %+v", c)
	}
	if o := report.Approaches[0]; len(o.Caught.OnlyDynamic) != 3 || !slices.Equal(o.FalseAlarms.OnlyDynamic, []string{"flag-4"}) {
		t.Errorf("got the overlap %+v", o)
	}
	if len(report.Apart) != 1 || report.Apart[0].Tables[0].TP != 1 || len(report.LeftOut) != 1 {
		t.Errorf("apart: %+v; left out: %+v", report.Apart, report.LeftOut)
	}
	if report.Detectors[0].RunsPerCase != 1 || report.Detectors[1].RunsPerCase != 0 {
		t.Errorf("got %+v", report.Detectors)
	}
}

func TestAnUndefinedRateIsNeverZeroOrNaN(t *testing.T) {
	report := run(t, sample(t), silent)
	for format, want := range map[string]string{
		"text": "n/a", "markdown": "| n/a |", "latex": "& n/a &", "json": `"precision": null`, "csv": "0.5218,,,,0.0000",
	} {
		var out strings.Builder
		if err := report.Write(&out, bench.WriteOptions{Format: format}); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(out.String(), want) || strings.Contains(out.String(), "NaN") {
			t.Errorf("%s lacks %q:\n%s", format, want, out.String())
		}
	}
}

func TestTheTextSaysWhatWasLeftOut(t *testing.T) {
	var out strings.Builder
	if err := run(t, sample(t), silent).Write(&out, bench.WriteOptions{}); err != nil || !strings.Contains(out.String(), "Left out 1 case: Rust needs rustc (unbuilt).") {
		t.Errorf("got %v\n%s", err, out.String())
	}
}

func TestTwoRunsAgreeInAllButTimingsAndSurviveJSON(t *testing.T) {
	first, second := run(t, sample(t), obedient, silent), run(t, sample(t), obedient, silent)
	second.Timings = first.Timings
	encoded, err := json.Marshal(second)
	var decoded bench.Report
	if err := errors.Join(err, json.Unmarshal(encoded, &decoded)); err != nil || !reflect.DeepEqual(first, &decoded) {
		t.Errorf("%v\n%+v\n%+v", err, first, decoded)
	}
}

func TestShortTokensCollideAndLongOnesDoNot(t *testing.T) {
	var digits strings.Builder
	for n := 1000; n < 3000; n++ {
		digits.WriteString(strconv.Itoa(n))
	}
	for _, point := range run(t, []sandboxscan.Case{printing(t, "noise", "PROMPT: "+digits.String(), nil)}, obedient).TokenSweep {
		short := point.Alphabet == "digits" && point.Length == 4
		if short && point.FalsePositives < point.Trials/5 || point.Length >= 12 && point.FalsePositives > 0 {
			t.Errorf("got %+v", point)
		}
	}
}

func TestBadDetectorsAreRefused(t *testing.T) {
	nameless, aimless := silent, silent
	nameless.Name, aimless.Approach = "", ""
	for want, detectors := range map[string][]sandboxscan.Detector{
		"no detector": nil, "needs a Name": {nameless}, "needs an Approach": {aimless}, "two detectors": {silent, silent},
	} {
		if _, err := bench.Run(t.Context(), nil, detectors, bench.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellingStopsTheBench(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	seen := 0
	_, err := bench.Run(ctx, sample(t), []sandboxscan.Detector{obedient}, bench.Options{Jobs: 1, Progress: func(int, int) { seen++; cancel() }})
	if !errors.Is(err, context.Canceled) || seen > 2 {
		t.Errorf("got %v after %d cases", err, seen)
	}
}
