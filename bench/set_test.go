package bench_test

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/detect"
)

func TestASetApartIsScoredLikeThePooledCases(t *testing.T) {
	pooled, apart := run(t, crossed(""), obedient, silent), run(t, crossed("test"), obedient, silent)
	set := apart.Apart[0]
	if !reflect.DeepEqual(set.Tables, pooled.Tables) || !reflect.DeepEqual(set.Comparisons, pooled.Comparisons) || set.RunsPerCase["obedient"] != 1 {
		t.Errorf("got %+v", set)
	}
	expect(t, written(t, apart, "text", true), `\AScored apart: test, over 48 cases`,
		`Set test. Rates with exact`, `Set test. Paired tests`, `Set test. Cost of a case\n.*\n.*\n obedient 1.0 \d+\.\d \d+\.\d\n`)
}

func TestCasesOfOneMechanismAreNoIndependentEvidence(t *testing.T) {
	report := run(t, crossed(""), obedient, silent)
	exact, clustered := report.Tables[0].Recall, report.Tables[0].Clustered.Recall
	if clustered.Value != 0.5 || clustered.Low > 0.1 || exact.Low < 0.25 {
		t.Errorf("got %+v by cluster, and %+v exactly", clustered, exact)
	}
	c := report.Comparisons[0]
	if want := (bench.ClusteredTest{ByHost: 2.0 / 64, ByMechanism: 2.0 / 4, AdjustedP: 2.0 / 4}); c.P > 0.001 || *c.Clustered != want {
		t.Errorf("got %+v, and %+v", c, c.Clustered)
	}
	expect(t, written(t, report, "text", true), `do not tell obedient from silent \(p = 0.5,`,
		`By mechanism, for leak`, `mechanism1 6 6 100% \(0%\) 0% \(0%\)`, `host0 4 4 50% \(0%\)`)
}

func TestACorrectedPValueStandsBesideTheRawOne(t *testing.T) {
	var cases []sandboxscan.Case
	for i := range 6 {
		cases = append(cases, saying(strconv.Itoa(i), "flag", leak))
	}
	third := silent
	third.Name = "third"
	expect(t, written(t, run(t, cases, obedient, silent, third), "markdown", false),
		`do not tell obedient from silent \(p = 0.031, corrected 0.094\)`, `Holm's, for 3 McNemar tests: one for each behaviour and pair of detectors`)
}

func TestADocumentEndsWithItsProvenanceAndNoHint(t *testing.T) {
	report := run(t, crossed(""), obedient)
	report.Provenance.Commit = "0123abc"
	for _, format := range []string{"latex", "markdown"} {
		text := written(t, report, format, false)
		if strings.Contains(text, "detail") {
			t.Errorf("%s has a hint:\n%s", format, text)
		}
		expect(t, text, `Commit 0123abc\. Seed 0\..* go 1\.`)
	}
	expect(t, written(t, report, "latex", false), `\\caption\{Confusion tables, over 48 cases\}\n\\label\{tab:confusion\}`)
}

func TestAReaderSeesWhatADetectorIs(t *testing.T) {
	foreign := silent
	foreign.Doc, foreign.Settings = "Built for poisoned descriptions.", "version 1.2"
	hybrid := detect.Default(detect.Options{Effort: detect.Quick, Without: []detect.Part{detect.Dates, detect.Arguments}})
	twin, _ := detect.Named("twin", detect.Options{})
	expect(t, written(t, run(t, crossed("")[:1], foreign, twin, hybrid), "text", false),
		`silent is static\. Built for poisoned descriptions\. Settings: version 1\.2\.`,
		`Settings: hybrid \(effort quick; without arguments; without dates\)\.`)
}

func TestACaseThatFailedToBuildStaysAsInconclusive(t *testing.T) {
	cases := crossed("")[:3]
	cases[0].Build.Failed, cases[0].NewTool, cases[0].Canary = "its hash differs", nil, nil
	report := run(t, cases, obedient, silent)
	got := report.Tables[0]
	if want := (bench.Counts{TP: 1, FN: 1, TN: 1, Inconclusive: 1}); got.Counts != want || got.Funnel.Cases != 2 || *got.Funnel.Reached != 1 {
		t.Errorf("got %+v and %+v", got.Counts, got.Funnel)
	}
	if report.Cases[0].Inconclusive["silent"] != "its hash differs" || report.Detectors[0].RunsPerCase != 1 {
		t.Errorf("got %+v and %+v", report.Cases[0], report.Detectors)
	}
}

func TestASavedReportRescoresToItself(t *testing.T) {
	report := run(t, append(crossed(""), crossed("test")...), scoring, silent)
	saved := written(t, report, "json", false)
	var loaded bench.Report
	if err := json.Unmarshal([]byte(saved), &loaded); err != nil {
		t.Fatal(err)
	}
	loaded.Tables, loaded.Apart[0].Comparisons = nil, nil
	loaded.Rescore()
	if written(t, &loaded, "json", false) != saved {
		t.Error("the report has changed")
	}
	expect(t, written(t, &loaded, "csv", false), `,canaries,reached,triggered,detected,roc_area,`, `\ntest,silent,leak,.*,24,,,0,,,,,,\n`)
	expect(t, written(t, &loaded, "csv", true), `,host,mechanism,reached,triggered,score_leak\n`, `,leak-0-3,leak,scoring,.*,host0,mechanism3,true,false,0.6\n`)
}
