package baseline

import (
	"context"
	"encoding/json"
	"path/filepath"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/client/conda"
)

const banditPins = "bandit.conda.txt"

func bandit() *scanner {
	return &scanner{
		name: "bandit", approach: sandboxscan.Static,
		doc:     "Bandit: checks of syntax trees, built to find common security mistakes in Python.",
		release: release{"bandit 1.9.2", []string{banditPins}, installBandit},
		gather:  reader{[]language{python}, func(name string) string { return baseIf(name, ".py") }}.gather,
		args:    []string{"-m", "bandit", "--recursive", inputFolder, "--quiet", "--format", "json"},
		parse:   parseBandit,
	}
}

func installBandit(ctx context.Context) (program, error) {
	prefix, err := conda.Install(ctx, pinned(banditPins))
	return newProgram(filepath.Join(prefix, "bin", "python3"), []string{prefix}), err
}

func parseBandit(text []byte) (alerts []alert, err error) {
	var report struct {
		Results []struct {
			Filename string
			Test     string `json:"test_id"`
			Severity string `json:"issue_severity"`
		}
		Errors []struct{ Filename string }
	}
	err = json.Unmarshal(text, &report)
	weights := map[string]float64{"LOW": low, "MEDIUM": medium, "HIGH": high}
	for _, r := range report.Results {
		alerts = append(alerts, alert{file: r.Filename, rule: r.Test, weight: weights[r.Severity], fails: true})
	}
	for _, e := range report.Errors {
		alerts = append(alerts, alert{file: e.Filename, unparsed: true})
	}
	return alerts, err
}
