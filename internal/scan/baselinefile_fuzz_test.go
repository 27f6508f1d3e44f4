package scan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzBaseline checks that each target of a baseline is found under its id, and that a refusal has a next step.
func FuzzBaseline(f *testing.F) {
	f.Add(`{"schema_version": 1, "targets": [{"id": "a.wasm", "findings": [{"rule": "secret-leak", "severity": "error", "sink": "stdout:line 1", "fingerprint": "00"}]},
		{"id": "a.wasm", "verdict": "inconclusive", "server": {"definitions": {"t": [{"sha256": "00"}]}}}]}`)
	f.Add(`{"schema_version": 2, "targets": [null]}`)
	f.Add("\ufeff{\"runs\": [")
	path := filepath.Join(f.TempDir(), "baseline.json")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		baseline, err := ReadBaseline(path)
		if err != nil && !strings.Contains(err.Error(), "; ") {
			t.Fatalf("%q has no next step", err)
		}
		for id, target := range baseline {
			if id == "" || id != target.ID {
				t.Fatalf("%q is kept as %q", target.ID, id)
			}
		}
	})
}
