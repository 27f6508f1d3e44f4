package scan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAListOfTooManyValuesIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tools.json")
	if err := os.WriteFile(path, []byte(`{"tools":[`+strings.Repeat("{},", maxValues)+"{}]}"), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := Paths(t.Context(), []string{path}, Options{})
	if err != nil || !strings.Contains(report.Targets[0].Reason, "values, which is the limit") {
		t.Errorf("got %+v, %v", report, err)
	}
}
