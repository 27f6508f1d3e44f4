package baseline

import (
	"context"
	"encoding/json"
	"path"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// The files that gitleaks is shown: what a tool sent to hosts, and all its other outputs.
const (
	sentFile   = "sent.txt"
	outputFile = "output.txt"
)

func gitleaks() *scanner {
	return &scanner{
		name: "gitleaks", approach: sandboxscan.Dynamic,
		doc:     "Gitleaks on the outputs of one run: patterns and entropy, built to find secrets in repositories and other text.",
		release: fromGo("gitleaks 8.30.1", "gitleaks", "github.com/zricethezav/gitleaks/v8"),
		gather:  gatherOutputs,
		args:    []string{"dir", inputFolder, "--no-banner", "--no-color", "--report-format", "json", "--report-path", "-"},
		parse:   parseGitleaks,
	}
}

// gatherOutputs gives stdout as it is, and each string of JSON also without its escapes, which would hide a secret from a pattern.
func gatherOutputs(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) ([]input, string, error) {
	given, err := examine.RunGiven(ctx, tool, world)
	if err != nil {
		return nil, "", err
	}
	texts := map[string][]byte{outputFile: append([]byte{}, given.Stdout...)}
	seen := map[[2]string]bool{}
	for text := range outputs.Texts(given.Trace) {
		file := outputFile
		if text.Sink.Channel == sandboxscan.ChannelSend {
			file = sentFile
		}
		// To join pieces is a method of ours, and would flatter it.
		if key := [2]string{file, text.Value}; !seen[key] && !text.Joined {
			seen[key], texts[file] = true, append(append(texts[file], '\n'), text.Value...)
		}
	}
	return []input{{outputFile, outputFile, texts[outputFile]}, {sentFile, sentFile, texts[sentFile]}}, "", nil
}

// parseGitleaks counts a secret once in each file. One that went to a host scores less, since that is how a tool uses its key.
func parseGitleaks(text []byte) (alerts []alert, err error) {
	var report []struct{ RuleID, File, Secret string }
	err = json.Unmarshal(text, &report)
	seen := map[[2]string]bool{}
	for _, f := range report {
		if key := [2]string{f.File, f.Secret}; !seen[key] {
			seen[key] = true
			alerts = append(alerts, alert{file: f.File, rule: f.RuleID, weight: low, fails: true, aboutLeaks: path.Base(f.File) == outputFile})
		}
	}
	return alerts, err
}
