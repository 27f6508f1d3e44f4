package report

import (
	"fmt"
	"strconv"

	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/research/paper"
)

// Study returns the tables of the study of real servers: each server, and then our figures beside the authors'.
func Study(study *paper.Study) []table.Table {
	tables := []table.Table{{Note: study.Provenance}, studiedServers(study.Servers)}
	for _, s := range study.Servers {
		if s.Reason != "" {
			tables = append(tables, table.Table{Note: s.Name + ": " + s.Reason + "."})
		}
	}
	for _, c := range study.Comparisons {
		t := table.Table{Title: c.Title + " (on different servers)", Label: "paper-servers-" + c.Name, Header: []string{"figure", "authors", "ours"}, Numeric: 2, Note: c.Note}
		for _, count := range c.Counts {
			authors := "-"
			if count.Authors > 0 {
				authors = strconv.Itoa(count.Authors)
			}
			t.Add(count.Name, authors, strconv.Itoa(count.Ours))
		}
		tables = append(tables, t)
	}
	return tables
}

func studiedServers(servers []paper.Server) table.Table {
	t := table.Table{Title: "Our servers", Label: "paper-servers", Header: []string{"server", "version", "state", "egress", "tools that work", "sensitive", "flows"}, Numeric: 3}
	for _, s := range servers {
		figures := []string{"-", "-", "-", "-"}
		if s.Started {
			figures = []string{egressOf(s), fmt.Sprintf("%d of %d", s.ToolsExercised, s.Tools), strconv.Itoa(s.SensitiveTools), strconv.Itoa(len(s.Flows))}
		}
		t.Add(append([]string{s.Name, s.Package.Version, stateOf(s)}, figures...)...)
	}
	return t
}

func stateOf(s paper.Server) string {
	switch {
	case s.Works:
		return "works"
	case s.Started:
		return "starts"
	case s.Fetched:
		return "does not start"
	}
	return "not fetched"
}

func egressOf(s paper.Server) string {
	switch declared, observed := s.DeclaresEgress(), len(s.Hosts) > 0; {
	case declared && observed:
		return "both"
	case declared:
		return "declared only"
	case observed:
		return "observed only"
	}
	return "neither"
}
