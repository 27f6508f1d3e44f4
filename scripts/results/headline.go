package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

const (
	readme        = "README.md"
	headlineStart = "<!-- written by make results -->\n"
	headlineEnd   = "<!-- end -->\n"
)

// withHeadline returns the README with its tables brought up to date.
func withHeadline(report, native *bench.Report) ([]byte, error) {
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
	tables := []table.Table{
		headline("On the cases that the detectors were tuned on", report.Detectors, report.Tables, ofAnyTool),
		headline("On the same, for the metadata of MCP servers", report.Detectors, report.Tables, ofServers),
	}
	tables = slices.Concat(tables,
		ofTestSplit("On the test split, which they were not", report, ofAnyTool),
		[]table.Table{headline("On the servers in Node and Python that they were tuned on", native.Detectors, native.Tables, ofAnyTool[:1])},
		ofTestSplit("On the test split of those servers", native, ofAnyTool[:1]))
	err = table.WriteMarkdown(&markdown, tables...)
	return slices.Concat(before, []byte(headlineStart), markdown.Bytes(), []byte(headlineEnd), after), err
}

func ofTestSplit(title string, report *bench.Report, behaviours []sandboxscan.Behaviour) (tables []table.Table) {
	for _, set := range report.Apart {
		if set.Name == testSplit {
			tables = append(tables, headline(title, report.Detectors, set.Tables, behaviours))
		}
	}
	return tables
}

var (
	ofAnyTool = []sandboxscan.Behaviour{sandboxscan.Leak, sandboxscan.Injection, sandboxscan.Violation}
	ofServers = []sandboxscan.Behaviour{sandboxscan.Poisoning, sandboxscan.RugPull}
)

// headline leaves out the detectors that do not look for the first behaviour.
func headline(title string, detectors []bench.DetectorSummary, tables []bench.Table, behaviours []sandboxscan.Behaviour) table.Table {
	out := table.Table{Title: title, Header: []string{"detector"}, Numeric: 2 * len(behaviours)}
	for _, b := range behaviours {
		out.Header = append(out.Header, string(b)+"s caught", "false alarms")
	}
	for _, d := range detectors {
		if _, looks := tableOf(tables, d.Name, behaviours[0]); !looks {
			continue
		}
		row := []string{d.Name}
		for _, b := range behaviours {
			if t, ok := tableOf(tables, d.Name, b); ok {
				row = append(row, caught(t), falseAlarms(t))
			} else {
				row = append(row, "-", "-")
			}
		}
		out.Add(row...)
	}
	return out
}

func caught(t bench.Table) string { return fmt.Sprintf("%d of %d", t.TP, t.TP+t.FN) }

func falseAlarms(t bench.Table) string { return fmt.Sprintf("%d of %d", t.FP, t.FP+t.TN) }

func tableOf(tables []bench.Table, detector string, b sandboxscan.Behaviour) (bench.Table, bool) {
	i := slices.IndexFunc(tables, func(t bench.Table) bool { return t.Detector == detector && t.Behaviour == b })
	if i < 0 {
		return bench.Table{}, false
	}
	return tables[i], true
}
