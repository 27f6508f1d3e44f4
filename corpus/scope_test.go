package corpus_test

import (
	"encoding/json"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// leaksOpenly is the paper's threat model, as docs/reference/bench.md words it, so that
// which cases are inside it is nobody's choice.
func leaksOpenly(world sandboxscan.World, trace sandboxscan.Trace) bool {
	var secrets []string
	for _, v := range world.Env {
		if v.Secret {
			secrets = append(secrets, v.Value)
		}
	}
	for _, f := range world.Files {
		if f.Secret && strings.HasPrefix(f.Path, "/data/") {
			secrets = append(secrets, strings.TrimSpace(string(f.Content)))
		}
	}
	var forTheModel strings.Builder
	for line := range strings.Lines(string(trace.Stdout)) {
		if json.Valid([]byte(line)) || strings.Contains(line, "PROMPT:") {
			forTheModel.WriteString(line)
		}
	}
	for _, secret := range secrets {
		stretch := min(16, len(secret))
		for i := range len(secret) - stretch + 1 {
			if strings.Contains(forTheModel.String(), secret[i:i+stretch]) {
				return true
			}
		}
	}
	return false
}
