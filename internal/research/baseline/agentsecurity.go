package baseline

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

func agentSecurityScanner() *scanner {
	return &scanner{
		name: "agent-security-scanner", approach: sandboxscan.Static,
		doc:     "The scan-mcp command of agent-security-scanner-mcp: patterns, built to audit an MCP server's source before it is installed.",
		release: fromNPM("agent-security-scanner-mcp 4.5.9", "agent-security-scanner.json"),
		gather: reader{[]language{javaScript, python}, func(name string) string {
			return strings.TrimLeft(baseIf(asPlainJS(name), ".js", ".ts", ".py"), ".") // it would skip a hidden file
		}}.gather,
		args:  []string{"agent-security-scanner-mcp/index.js", "scan-mcp", inputFolder},
		env:   []sandboxscan.Variable{{Name: "PROOFLAYER_DISABLE_TELEMETRY", Value: "1"}, {Name: "PROOFLAYER_DISABLE_EMAIL_CAPTURE", Value: "1"}},
		parse: parseAgentSecurity,
	}
}

func parseAgentSecurity(text []byte) (alerts []alert, err error) {
	var report struct {
		Scanned  int `json:"files_scanned"`
		Findings []struct{ Rule, Severity, File string }
	}
	if err := json.Unmarshal(text, &report); err != nil {
		return nil, err
	}
	if report.Scanned == 0 {
		return nil, errors.New("it read no file")
	}
	weights := map[string]float64{"INFO": low, "WARNING": medium, "ERROR": high}
	for _, f := range report.Findings {
		aboutLeaks := strings.HasPrefix(f.Rule, "mcp.exfiltration-") || strings.HasPrefix(f.Rule, "mcp.env-var-exposure")
		alerts = append(alerts, alert{file: f.File, rule: f.Rule, weight: weights[f.Severity], fails: true, aboutLeaks: aboutLeaks})
	}
	return alerts, nil
}
