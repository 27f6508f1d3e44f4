package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/report"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

const red, green, yellow, cyan, reset = "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[36m", "\x1b[0m"

// colours are by verdict or severity.
var colours = map[string]string{"findings": red, "error": red, "inconclusive": yellow, "warning": yellow, "note": cyan, "clean": green}

// terminalTakesColour is false in the old Windows console, which would print the codes.
func terminalTakesColour() bool {
	name := os.Getenv("TERM")
	return os.Getenv("NO_COLOR") == "" && name != "dumb" && (runtime.GOOS != "windows" || name+os.Getenv("WT_SESSION") != "")
}

// colourScan colours the verdicts and severities in a scan's text. It looks for
// each only once, and where the result puts it, so a tool's imitation stays plain.
func colourScan(text string, result *scan.Report) string {
	unseen := map[string][]scan.Target{}
	for _, target := range result.Targets {
		headline := report.Headline(target) + "\n"
		unseen[headline] = append(unseen[headline], target)
	}
	var out strings.Builder
	var findings []sandboxscan.Finding
	for line := range strings.Lines(text) {
		word := ""
		switch targets := unseen[line]; {
		case len(targets) > 0:
			word, findings, unseen[line] = string(targets[0].Verdict), targets[0].Findings, targets[1:]
		case out.Len() == 0 && strings.HasPrefix(line, string(result.Verdict)):
			word = string(result.Verdict)
		case len(findings) > 0 && strings.HasPrefix(line, fmt.Sprintf("  %s %s", findings[0].Severity, findings[0].Rule)):
			word, findings = string(findings[0].Severity), findings[1:]
		}
		if colour, ok := colours[word]; ok {
			line = strings.Replace(line, word, colour+word+reset, 1)
		}
		out.WriteString(line)
	}
	return out.String()
}
