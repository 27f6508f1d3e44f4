package bench

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// Write writes the difference as the command line does, as "text", "json", "markdown" or "latex".
// Detail adds the tests in which nothing changed, and every flip.
func (d *Difference) Write(w io.Writer, options WriteOptions) error {
	tables := withoutEmpty([]table.Table{d.provenanceTable(), d.testTable(options.Detail), d.flipTable(options.Detail), {Note: d.conclusion()}})
	switch options.Format {
	case "", "text":
		return table.WriteText(w, tables...)
	case "markdown":
		return table.WriteMarkdown(w, tables...)
	case "latex":
		return table.WriteLaTeX(w, tables...)
	case "json":
		return quote.WriteJSON(w, d)
	}
	return fmt.Errorf("unknown format %q; choose from text, json, markdown, latex", options.Format)
}

func (d *Difference) provenanceTable() table.Table {
	out := table.Table{Title: "What differs in how they were made", Label: "compare-provenance", Header: []string{"what", "old", "new"}}
	for _, c := range d.Provenance {
		out.Add(c.What, cmp.Or(c.Old, "not recorded"), cmp.Or(c.New, "not recorded"))
	}
	return out
}

func setName(name string) string { return cmp.Or(name, "pooled") }

func (d *Difference) testTable(all bool) table.Table {
	clustered := slices.ContainsFunc(d.Tests, func(t PairedTest) bool { return t.Clustered != nil })
	numeric := append([]string{"old", "new", "worse", "better"}, testColumns(clustered)...)
	out := table.Table{
		Title: "Cases caught (and false alarms), with paired tests", Label: "compare-tests",
		Header: append([]string{"set", "behaviour", "detector"}, numeric...), Numeric: len(numeric),
	}
	for _, t := range d.Tests {
		if all || t.OnlyFirst+t.OnlySecond > 0 {
			out.Add(slices.Concat([]string{setName(t.Set), string(t.Behaviour), t.Detector, caughtAndFalse(t.Old.TP, t.Old.FP), caughtAndFalse(t.New.TP, t.New.FP)},
				numbers(t.OnlyFirst, t.OnlySecond), t.testCells(clustered))...)
			out.Note = testNote(len(d.Tests), "one for each set, behaviour and detector, changed or not", clustered)
		}
	}
	return out
}

// flipTable has those for the worse first.
func (d *Difference) flipTable(all bool) table.Table {
	const mostShown = 30
	out := table.Table{Title: "Cases that flipped", Label: "compare-flips", Header: []string{"case", "detector", "behaviour", "old", "new", "change"}}
	for _, worse := range []bool{true, false} {
		for _, f := range d.Flips {
			if f.Worse == worse {
				out.Add(f.Family+"/"+f.Case, f.Detector, cmp.Or(string(f.Behaviour), "-"), f.Old, f.New, f.change())
			}
		}
	}
	if !all && len(out.Rows) > mostShown {
		out.Rows, out.Note = out.Rows[:mostShown], fmt.Sprintf("These are the first %d of %d.", mostShown, len(out.Rows))
	}
	return out
}

func (f Flip) change() string {
	switch {
	case !f.Worse:
		return "better"
	case f.Reason != "":
		return "WORSE: " + quote.Shorten(f.Reason, 60)
	}
	return "WORSE"
}

func (d *Difference) conclusion() string {
	var sentences []string
	say := func(what string, names []string) {
		if len(names) > 0 {
			sentences = append(sentences, "Not compared, as "+what+": "+table.Few(names, 3)+".")
		}
	}
	u := d.Unpaired
	say("only the old report has them", slices.Concat(u.OldDetectors, u.OldCases))
	say("only the new report has them", slices.Concat(u.NewDetectors, u.NewCases))
	say("their labels differ", u.Relabelled)
	worse := len(slices.DeleteFunc(slices.Clone(d.Flips), func(f Flip) bool { return !f.Worse }))
	verdict := fmt.Sprintf("%s got worse, and %d better.", table.Count(worse, "answer"), len(d.Flips)-worse)
	if len(d.Flips) == 0 {
		verdict = "No answer changed."
	}
	return strings.Join(append(sentences, verdict), " ")
}
