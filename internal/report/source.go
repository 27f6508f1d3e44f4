package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/static"
)

// FilterSource is like [View.Filter]. With the flag for paths come all the lists but that of strings.
func (v View) FilterSource(facts static.SourceFacts) *static.SourceFacts {
	if v.isSummary() {
		return &facts
	}
	if !v.Strings && !v.Paths {
		v.Strings, v.Paths = true, true
	}
	facts.Strings = keep(facts.Strings, func(s static.Mention) bool { return v.Strings && (s.Own || v.withRuntime()) && v.matches(s.Value) })
	for _, list := range []*[]static.Mention{&facts.Variables, &facts.Hosts, &facts.Files, &facts.Programs, &facts.Links} {
		*list = keep(*list, func(m static.Mention) bool { return v.Paths && v.matches(m.Value) })
	}
	facts.Tools = keep(facts.Tools, func(t static.SourceTool) bool { return v.Paths && v.matches(t.Name, t.Description) })
	facts.Capabilities = keep(facts.Capabilities, func(c static.SourceCapability) bool { return v.Paths && v.matches(c.Name, callPath(c.Path, " ")) })
	facts.Flows = keep(facts.Flows, func(f static.SourceFlow) bool {
		return v.Paths && v.matches(f.Source, f.Target, strings.Join(f.Calls, " "))
	})
	return &facts
}

// InspectSource writes a view of the facts of source code, which are filtered already.
func InspectSource(w io.Writer, name string, facts *static.SourceFacts, v View) error {
	var out strings.Builder
	whole := v.All || !v.isSummary()
	if v.isSummary() {
		about := []string{map[string]string{"javascript": "JavaScript", "python": "Python"}[facts.Language], humanize.IBytes(uint64(facts.Bytes)) + " of code read"}
		if facts.Package.Name != "" {
			about = slices.Insert(about, 0, strings.TrimSpace(facts.Package.Name+" "+facts.Package.Version))
		}
		out.WriteString(quote.Line(name+": "+strings.Join(about, ", ")) + "\n")
	}
	writeList(&out, "Tools", facts.Tools, whole, []string{"name", "at", "description"}, func(t static.SourceTool) []string {
		const widest = 60
		firstLine, _, _ := strings.Cut(strings.TrimSpace(t.Description), "\n")
		return []string{t.Name, t.String(), quote.Shorten(firstLine, widest)}
	})
	writeList(&out, "Capabilities", facts.Capabilities, true, []string{"name", "at", "through"}, func(c static.SourceCapability) []string {
		return []string{c.Name, c.String(), callPath(c.Path, " ")}
	})
	for _, list := range []struct {
		title    string
		mentions []static.Mention
	}{{"Variables", facts.Variables}, {"Hosts", facts.Hosts}, {"Files", facts.Files}, {"Programs", facts.Programs}} {
		writeMentions(&out, list.title, list.mentions, whole)
	}
	writeSourceFlows(&out, facts.Flows, whole)
	if whole {
		writeMentions(&out, "Hosts in its strings", facts.Links, true)
		writeSourceStrings(&out, facts.Strings, v.All)
	}
	for _, why := range facts.Unanalysed {
		out.WriteString("\n" + table.Wrap("Not analysed: "+quote.Line(why)+"."))
	}
	switch {
	case out.Len() == 0:
		out.WriteString("Nothing matches.\n")
	case !whole:
		out.WriteString("\n" + table.Wrap("A flow need be no leak; scan judges them. See more with --paths, --strings or --match REGEXP."))
	}
	_, err := io.WriteString(w, strings.TrimPrefix(out.String(), "\n"))
	return err
}

func writeMentions(out *strings.Builder, title string, mentions []static.Mention, whole bool) {
	writeList(out, title, mentions, whole, []string{"name", "at"}, func(m static.Mention) []string { return []string{m.Value, m.Place.String()} })
}

// writeSourceFlows has one flow for each source and sink, unless it is to be whole.
func writeSourceFlows(out *strings.Builder, flows []static.SourceFlow, whole bool) {
	var shown []static.SourceFlow
	for _, f := range flows {
		same := func(old static.SourceFlow) bool {
			return old.Source == f.Source && old.Sink == f.Sink && old.Target == f.Target
		}
		if whole || !slices.ContainsFunc(shown, same) {
			shown = append(shown, f)
		}
	}
	header := []string{"from", "to", "at", "if", "through"}
	if !whole {
		header = header[:4]
	}
	writeList(out, "Flows", shown, whole, header, func(f static.SourceFlow) []string {
		cells := []string{f.Source, strings.TrimSpace(f.Sink + " " + f.Target), f.String(), cmp.Or(table.And(f.Conditions), "-"), strings.Join(f.Calls, " > ")}
		return cells[:len(header)]
	})
}

func writeSourceStrings(out *strings.Builder, found []static.Mention, whole bool) {
	const briefWidth = 100
	if len(found) > 0 {
		fmt.Fprintf(out, "\nStrings (%d)\n", len(found))
	}
	for _, s := range found {
		if !whole {
			s.Value = quote.Shorten(s.Value, briefWidth)
		}
		out.WriteString(quote.Line(fmt.Sprintf(`  %s  "%s"`, s.Place, s.Value)) + "\n")
	}
}
