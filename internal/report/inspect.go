package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/static"
)

// briefRows is how much of a long list a summary shows.
const briefRows = 20

// Inspect writes a view of a module's facts, which are filtered already.
func Inspect(w io.Writer, name string, facts *static.Facts, v View) error {
	var out strings.Builder
	if v.isSummary() {
		writeSummary(&out, name, facts, v.All)
	} else {
		writeCallPaths(&out, facts.Capabilities)
		writeFlows(&out, facts.Flows)
		writeStrings(&out, "Strings", facts.Strings, len(facts.Strings), v.All)
		writeImportsAndExports(&out, facts, true)
		if out.Len() == 0 {
			out.WriteString("Nothing matches.\n")
		}
	}
	_, err := io.WriteString(w, strings.TrimPrefix(out.String(), "\n"))
	return err
}

func writeSummary(out *strings.Builder, name string, facts *static.Facts, all bool) {
	var dataSize uint64
	for _, segment := range facts.Data {
		dataSize += uint64(segment.Size)
	}
	own := fmt.Sprintf("%d its own", facts.OwnFunctions)
	if !facts.OwnCodeKnown {
		own = "with no names to tell its own from its runtime's"
	}
	language := map[string]string{"go": "Go, ", "rust": "Rust, ", "c": "C, "}[facts.Language]
	fmt.Fprintf(out, "%s: %s%s (%s), %s, %s, %s of data\n", quote.Line(name), language, table.Count(facts.Functions, "function"), own,
		table.Count(len(facts.Imports), "import"), table.Count(len(facts.Exports), "export"), humanize.IBytes(dataSize))

	writeList(out, "Capabilities", facts.Capabilities, true, []string{"name", "reached by", "through"}, func(c static.Capability) []string {
		path := c.Path
		if !c.Reachable { // the end of a path inside the runtime says more than its start
			path = path[max(0, len(path)-2):]
		}
		return []string{c.Name, reachedBy(c), callPath(path[:min(len(path), 3)], " ")}
	})
	if len(facts.Inputs) > 0 {
		out.WriteString("\n" + table.Wrap(quote.Line("It reads "+table.Few(facts.Inputs, briefRows)+".")))
	}
	writeFlows(out, facts.Flows)
	if facts.Unanalysed != "" {
		out.WriteString("\n" + table.Wrap("Its data flow could not be analysed in full, since "+quote.Line(facts.Unanalysed)+"."))
	}
	if all {
		writeStrings(out, "Strings", facts.Strings, len(facts.Strings), true)
		writeImportsAndExports(out, facts, true)
		writeList(out, "Data segments", facts.Data, true, []string{"offset", "size"}, segmentRow)
		return
	}
	ownStrings := keep(facts.Strings, func(s static.String) bool { return s.Own })
	writeStrings(out, "Its own strings", notableFirst(ownStrings), briefRows, false)
	writeImportsAndExports(out, facts, false)
	out.WriteString("\n" + table.Wrap(fmt.Sprintf("See more with --strings, --imports, --paths or --match REGEXP. --all shows all %s and %s.",
		table.Count(len(facts.Strings), "string"), table.Count(len(facts.Data), "data segment"))))
}

func segmentRow(s static.Segment) []string {
	if s.Passive {
		return []string{"passive", strconv.Itoa(int(s.Size))}
	}
	return []string{fmt.Sprintf("%#x", s.Offset), strconv.Itoa(int(s.Size))}
}

func reachedBy(c static.Capability) string {
	switch {
	case c.Reachable:
		return "own code"
	case len(c.Path) > 0:
		return "runtime only"
	}
	return "nothing"
}

// callPath joins functions with ">", or with "~>" where the call is indirect. The gap comes before each arrow.
func callPath(path []static.Call, gap string) string {
	var out strings.Builder
	for i, call := range path {
		if i > 0 && call.Indirect {
			out.WriteString(gap + "~> ")
		} else if i > 0 {
			out.WriteString(gap + "> ")
		}
		out.WriteString(quote.Line(call.Function))
	}
	return out.String()
}

func writeCallPaths(out *strings.Builder, capabilities []static.Capability) {
	for _, c := range capabilities {
		fmt.Fprintf(out, "\n%s, reached by %s\n", c.Name, reachedBy(c))
		if len(c.Path) > 0 {
			fmt.Fprintf(out, "    %s\n", callPath(c.Path, "\n    "))
		}
	}
}

func writeFlows(out *strings.Builder, flows []static.Flow) {
	writeList(out, "Flows", flows, true, []string{"from", "to", "through"}, func(f static.Flow) []string {
		return []string{f.Source, f.Sink, strings.Join(f.Calls, " > ")}
	})
}

func writeImportsAndExports(out *strings.Builder, facts *static.Facts, whole bool) {
	writeList(out, "Imports", facts.Imports, whole || len(facts.Imports) <= 3*briefRows, []string{"module", "name", "kind"}, func(i static.Import) []string {
		return []string{i.Module, i.Name, i.Kind}
	})
	writeList(out, "Exports", facts.Exports, whole, []string{"name", "kind"}, func(e static.Export) []string { return []string{e.Name, e.Kind} })
}

// writeList writes a table with a row for each item, or unless it is to be whole, for the first few.
func writeList[T any](out *strings.Builder, title string, items []T, whole bool, header []string, row func(T) []string) {
	const widest = 120
	if len(items) == 0 {
		return
	}
	t := table.Table{Title: fmt.Sprintf("%s (%d)", title, len(items)), Header: header}
	if !whole && len(items) > briefRows {
		t.Note, items = fmt.Sprintf("%d more are not shown.", len(items)-briefRows), items[:briefRows]
	}
	for _, item := range items {
		cells := row(item)
		for i := range cells {
			cells[i] = quote.Shorten(cells[i], widest)
		}
		t.Add(cells...)
	}
	out.WriteByte('\n')
	table.WriteText(out, t) // which cannot fail on a Builder
}

// notableFirst orders strings by what someone who vets a tool wants to see: encoded
// text, names of credentials, paths, URLs, other text, and last the shortest scraps.
func notableFirst(found []static.String) []static.String {
	var ranked [6][]static.String
	for _, s := range found {
		isCredential := rules.IsVariableName(s.Value) && rules.IsCredentialName(s.Value)
		traits := []bool{s.Encoding != "", isCredential, isFilePath(s), strings.HasPrefix(s.Value, "http"), len(s.Value) >= 4, true}
		rank := slices.Index(traits, true)
		ranked[rank] = append(ranked[rank], s)
	}
	return slices.Concat(ranked[:]...)
}

// writeStrings makes no table, since one long string would pad every other row.
func writeStrings(out *strings.Builder, title string, found []static.String, most int, whole bool) {
	const briefWidth = 100
	if len(found) > 0 {
		fmt.Fprintf(out, "\n%s (%d)\n", title, len(found))
	}
	for _, s := range found[:min(most, len(found))] {
		if !whole {
			s.Value = quote.Shorten(s.Value, briefWidth)
		}
		line := fmt.Sprintf(` %#8x  "%s"`, s.Offset, s.Value)
		if s.Encoding != "" {
			line += "  stored under " + s.Encoding + ","
		}
		if len(s.Functions) > 0 {
			line += "  in " + table.Few(s.Functions, 2)
		}
		out.WriteString(quote.Line(line) + "\n")
	}
	if len(found) > most {
		fmt.Fprintf(out, "%d more are not shown.\n", len(found)-most)
	}
}
