package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

// Comparison writes what differs between two scans. Without detail, it lists the first changes of each kind.
func Comparison(w io.Writer, c *scan.Comparison, detail bool, palette Palette) error {
	var out strings.Builder
	for i, pair := range c.Targets {
		if i > 0 {
			out.WriteByte('\n')
		}
		writePair(&out, pair, detail, palette)
	}
	if len(c.Removed) > 0 {
		out.WriteString("\n" + table.Wrap(quote.Line("Only the earlier report has "+table.Few(c.Removed, 10)+".")))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// standingOf calls a target unchanged only if nothing stood in the way of seeing a change.
func standingOf(pair scan.Pair) string {
	switch {
	case pair.Worse:
		return "worse"
	case pair.Old == nil:
		return "new"
	case len(pair.Changes)+len(pair.Findings)+len(pair.Resolved) > 0:
		return "changed"
	case len(pair.Gaps) > 0:
		return "not fully compared"
	}
	return "unchanged"
}

func writePair(out *strings.Builder, pair scan.Pair, detail bool, palette Palette) {
	name := pair.New.Name
	if pair.Old != nil && pair.Old.Name != name {
		name += " (was " + pair.Old.Name + ")"
	}
	fmt.Fprintf(out, "%s: %s\n", standingOf(pair), quote.Line(name))
	if pair.New.Reason != "" {
		writeField(out, "cut short", pair.New.Reason)
	}
	for _, f := range pair.Findings {
		writeFinding(out, f, palette)
	}
	if len(pair.Resolved) > 0 {
		out.WriteString("\n  No longer found:\n")
	}
	for _, f := range pair.Resolved {
		fmt.Fprintf(out, "    %s\n", quote.Line(findingInBrief(f)))
	}
	writeUpdate(out, pair.Update, "What changed", detail)
}

func findingInBrief(f sandboxscan.Finding) string {
	return fmt.Sprintf("%s %s: %s to %s", f.Severity, f.Rule, f.Source, f.Sink)
}

func writeUpdate(out *strings.Builder, update scan.Update, title string, detail bool) {
	const mostOfAKind = 10
	if len(update.Changes) > 0 {
		out.WriteString("\n  " + title + ":\n")
	}
	counts, unlisted := map[[2]string]int{}, 0
	for _, c := range update.Changes {
		group := [2]string{string(c.How), string(c.Kind)}
		counts[group]++
		if counts[group] > mostOfAKind && !detail {
			unlisted++
			continue
		}
		fmt.Fprintf(out, "    %s\n", quote.Line(c.Words()))
	}
	if unlisted > 0 {
		fmt.Fprintf(out, "    and %d more, which --format json lists\n", unlisted)
	}
	if len(update.Gaps) > 0 {
		out.WriteByte('\n')
	}
	for line := range strings.Lines(table.Wrap(quote.Line(strings.Join(update.Gaps, " ")))) {
		out.WriteString("  " + line)
	}
}
