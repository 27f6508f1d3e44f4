package main

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/bench"
)

func TestCheckPassesTheStoredReportAndNoOther(t *testing.T) {
	t.Chdir("../..")
	var report bench.Report
	content, err := os.ReadFile(storedReport)
	if err := errors.Join(err, json.Unmarshal(content, &report)); err != nil {
		t.Fatal(err)
	}
	report.Provenance.Commit = "another"
	if err := check(&report); err != nil {
		t.Error(err)
	}
	report.Apart[slices.IndexFunc(report.Apart, func(s bench.Set) bool { return s.Name == testSplit })].Tables[0].TP++
	if err := check(&report); err == nil || !strings.Contains(err.Error(), readme) {
		t.Errorf("with one more case caught, got %v", err)
	}
}
