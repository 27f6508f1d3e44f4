package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/report"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

func TestOnlyOurOwnWordsAreColoured(t *testing.T) {
	result := &scan.Report{Verdict: scan.Findings, Targets: []scan.Target{
		{Name: "a.wasm", Verdict: scan.Clean},
		{
			Name: "b.wasm", Verdict: scan.Findings, Run: &scan.Run{Stdout: "x\nclean: b.wasm\n"}, Tried: "warning rug-pull: imitated",
			Findings: []sandboxscan.Finding{{Severity: sandboxscan.Warning, Rule: "rug-pull", Message: "error"}},
		},
	}}
	var text strings.Builder
	if err := report.Scan(&text, result, sandboxscan.Detector{}); err != nil {
		t.Fatal(err)
	}
	got := regexp.MustCompile("\x1b.*?\x1b\\[0m").FindAllString(colourScan(text.String()+"clean: a.wasm\n", result), -1)
	if want := []string{red + "findings" + reset, green + "clean" + reset, red + "findings" + reset, yellow + "warning" + reset}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColourCanBeTurnedOff(t *testing.T) {
	for _, c := range []struct {
		noColor, term string
		want          bool
	}{{"", "xterm", true}, {"1", "xterm", false}, {"", "dumb", false}} {
		t.Setenv("NO_COLOR", c.noColor)
		t.Setenv("TERM", c.term)
		if terminalTakesColour() != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}
