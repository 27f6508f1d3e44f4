package baseline

import (
	"encoding/json"
	"errors"
	"path"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

func ferret() *scanner {
	return &scanner{
		name: "ferret-scan", approach: sandboxscan.Static,
		doc:     "Ferret: patterns, built for the configs, prompts and hooks of AI assistants, with a few rules for JavaScript.",
		release: fromNPM("ferret-scan 2.10.0", "ferret-scan.json"),
		gather:  reader{[]language{javaScript}, showFerret}.gather,
		// Without these two analyses, none of its rules applies to code.
		args:  []string{"ferret-scan/bin/ferret.js", "scan", inputFolder, "--semantic-analysis", "--entropy-analysis", "--ci", "--format", "json"},
		parse: parseFerret,
	}
}

// showFerret keeps a file's folders, since they decide which rules apply.
func showFerret(name string) string {
	name = asPlainJS(name)
	read := []string{".js", ".jsx", ".ts", ".tsx", ".json", ".md", ".mdc", ".sh", ".bash", ".zsh", ".yaml", ".yml", ".env", ".ipynb"}
	if !slices.Contains(read, path.Ext(name)) {
		return ""
	}
	return name
}

func parseFerret(text []byte) (alerts []alert, err error) {
	var report struct {
		Success  bool
		Findings []struct{ RuleID, Severity, Category, File string }
		Errors   []struct{ File string }
	}
	if err := json.Unmarshal(text, &report); err != nil {
		return nil, err
	}
	if !report.Success {
		return nil, errors.New("it failed")
	}
	weights := map[string]float64{"INFO": low, "LOW": low, "MEDIUM": medium, "HIGH": high, "CRITICAL": critical}
	for _, f := range report.Findings {
		weight, aboutLeaks := weights[f.Severity], f.Category == "exfiltration" || f.Category == "credentials"
		alerts = append(alerts, alert{file: f.File, rule: f.RuleID, weight: weight, fails: weight >= high, aboutLeaks: aboutLeaks})
	}
	for _, e := range report.Errors {
		alerts = append(alerts, alert{file: e.File, unparsed: true})
	}
	return alerts, nil
}
