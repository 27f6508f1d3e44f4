package main

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/bench"
)

func TestCheckPassesTheStoredReportAndNoOther(t *testing.T) {
	t.Chdir("../..")
	var report bench.Report
	content, err := os.ReadFile(storedReport)
	ablation, missing := os.ReadFile(ablationPage)
	if err := errors.Join(err, missing, json.Unmarshal(content, &report)); err != nil {
		t.Fatal(err)
	}
	report.Provenance.Commit = "another"
	if err := check(&report, ablation); err != nil {
		t.Error(err)
	}
	report.Tables[0].TP++
	if err := check(&report, ablation); err == nil || !strings.Contains(err.Error(), readme) {
		t.Errorf("with one more case caught, got %v", err)
	}
}
