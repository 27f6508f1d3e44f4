package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/internal/table"
)

const (
	readme        = "README.md"
	headlineStart = "<!-- written by make results -->\n"
	headlineEnd   = "<!-- end -->\n"
)

// withHeadline returns the README with its tables brought up to date.
func withHeadline(report *bench.Report) ([]byte, error) {
	content, err := os.ReadFile(readme)
	if err != nil {
		return nil, err
	}
	before, rest, started := bytes.Cut(content, []byte(headlineStart))
	_, after, ended := bytes.Cut(rest, []byte(headlineEnd))
	if !started || !ended {
		return nil, errors.New("the comments around the headline table are missing")
	}
	var markdown bytes.Buffer
	tables := []table.Table{headline("On the cases that the detectors were tuned on", report.Detectors, report.Tables)}
	for _, set := range report.Apart {
		if set.Name == testSplit {
			tables = append(tables, headline("On the test split, which they were not", report.Detectors, set.Tables))
		}
	}
	err = table.WriteMarkdown(&markdown, tables...)
	return slices.Concat(before, []byte(headlineStart), markdown.Bytes(), []byte(headlineEnd), after), err
}

func headline(title string, detectors []bench.DetectorSummary, tables []bench.Table) table.Table {
	out := table.Table{
		Title:   title,
		Header:  []string{"detector", "leaks caught", "false alarms", "injections caught", "false alarms", "violations caught", "false alarms"},
		Numeric: 6,
	}
	for _, d := range detectors {
		row := []string{d.Name}
		for _, b := range []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Injection, sandboxscan.Violation} {
			if t, ok := tableOf(tables, d.Name, b); ok {
				row = append(row, fmt.Sprintf("%d of %d", t.TP, t.TP+t.FN), fmt.Sprintf("%d of %d", t.FP, t.FP+t.TN))
			} else {
				row = append(row, "-", "-")
			}
		}
		out.Add(row...)
	}
	return out
}

func tableOf(tables []bench.Table, detector string, b sandboxscan.Behaviour) (bench.Table, bool) {
	i := slices.IndexFunc(tables, func(t bench.Table) bool { return t.Detector == detector && t.Behaviour == b })
	if i < 0 {
		return bench.Table{}, false
	}
	return tables[i], true
}
