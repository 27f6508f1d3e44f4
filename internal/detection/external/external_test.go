package external

import (
	"fmt"
	"strings"
	"testing"
)

func TestSpecs(t *testing.T) {
	for spec, want := range map[string]string{
		"mine=a=b c":             "mine [leak injection violation]",
		"mine:poisoning,leak=go": "mine [poisoning leak]",
		"mine:leaks=go":          "is not one of the behaviours",
		"mine":                   "expected NAME=COMMAND",
		"my own=go":              "expected NAME=COMMAND",
		"mine= ":                 "expected NAME=COMMAND",
	} {
		d, err := Parse(spec)
		got := fmt.Sprint(d.Name, " ", d.Behaviours)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestAnswers(t *testing.T) {
	for text, want := range map[string]string{
		`["leak"]`:                      "leak",
		`{"behaviours": ["violation"]}`: "violation",
		`[]`:                            "",
		`{"inconclusive": "too large"}`: "too large",
		`{}`:                            "error",
		`null`:                          "error",
		`["leaks"]`:                     "error",
		`leak`:                          "error",
	} {
		result, err := parseAnswer([]byte(text))
		got := result.Inconclusive
		for _, f := range result.Findings {
			got += string(f.Behaviour)
		}
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
