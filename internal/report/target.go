package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

// Headline returns a target's verdict, name and reason as one line.
func Headline(t scan.Target, palette Palette) string {
	line := t.Name
	if t.Verdict == scan.Inconclusive && t.Accepted {
		line += " (accepted)"
	}
	if t.Verdict == scan.Error || t.Verdict == scan.Inconclusive {
		line += ": " + t.Reason
	} else if len(t.Findings) > 0 {
		line += " (" + severityCounts(t.Findings) + ")"
	}
	return palette.paint(string(t.Verdict)) + ": " + quote.Line(line)
}

func severityCounts(findings []sandboxscan.Finding) string {
	counts, accepted := map[sandboxscan.Severity]int{}, 0
	for _, f := range findings {
		if f.Accepted {
			accepted++
		} else {
			counts[f.Severity]++
		}
	}
	var parts []string
	for _, s := range []sandboxscan.Severity{sandboxscan.Error, sandboxscan.Warning, sandboxscan.Note} {
		if counts[s] > 0 {
			parts = append(parts, table.Count(counts[s], string(s)))
		}
	}
	if accepted > 0 {
		parts = append(parts, fmt.Sprintf("%d accepted", accepted))
	}
	return strings.Join(parts, ", ")
}

func writeTarget(out *strings.Builder, t scan.Target, palette Palette) {
	field := func(name, text string) { fmt.Fprintf(out, "    %-9s %s\n", name, quote.Line(text)) }
	out.WriteString(Headline(t, palette) + "\n")
	for _, f := range t.Findings {
		if f.Accepted {
			fmt.Fprintf(out, "\n  accepted %s %s: %s\n", f.Severity, f.Rule, quote.Line(f.Source+" to "+f.Sink.String()))
			continue
		}
		fmt.Fprintf(out, "\n  %s %s: %s\n", palette.paint(string(f.Severity)), f.Rule, quote.Line(f.Message))
		field("source", f.Source)
		field("sink", f.Sink.String())
		if f.Outputs == nil {
			field("evidence", f.Evidence)
		} else {
			field("evidence", "run:  "+f.Outputs.Given)
			field("", "twin: "+f.Outputs.Twin)
		}
		if f.Replay != "" {
			field("replay", f.Replay)
		}
	}
	if t.Server != nil {
		writeServer(out, t.Server, t.Run != nil)
	}
	if t.Run == nil {
		return
	}
	title := "The run"
	if t.Run.StandIn {
		title = "The run with stand-ins"
	}
	work := ", after " + humanize.Comma(int64(t.Run.Fuel)) + " fuel"
	if t.Server != nil && len(t.Server.Isolation) > 0 {
		work = ""
	}
	fmt.Fprintf(out, "\n  %s %s%s.\n", title, quote.Line(t.Run.End.String()), work)
	if t.Verdict == scan.Findings && t.Reason != "" {
		field("cut short", t.Reason)
	}
	if denied := deniedCalls(t.Run.Events); len(denied) > 0 {
		field("denied", table.Few(denied, 3))
	}
	for _, stream := range []struct{ name, text string }{{"stdout", t.Run.Stdout}, {"stderr", t.Run.Stderr}} {
		switch text := strings.TrimSpace(stream.text); {
		case text == "" || t.Server != nil && t.Server.Revision != "" && stream.name == "stdout":
		case t.Server != nil && !t.Exercised:
			field(stream.name, quote.Around(text[complaint(text):], 0))
		default:
			field(stream.name, quote.Around(text, 0))
		}
	}
	if t.Tried != "" {
		writeIndented(out, fmt.Sprintf("%s Runs: %d.", t.Tried, t.Runs))
	}
	if t.Coverage != nil && t.Coverage.Bytes > 0 {
		writeCoverage(out, t.Coverage)
	}
}

func writeIndented(out *strings.Builder, text string) {
	for line := range strings.Lines(table.Wrap(quote.Line(text))) {
		out.WriteString("  " + line)
	}
}

func writeCoverage(out *strings.Builder, reach *sandboxscan.Reach) {
	const shown = 5
	code := "the tool's own code"
	if reach.WithRuntime {
		code = "the module's code, whose runtime cannot be told apart,"
	}
	fmt.Fprintf(out, "  %d%% of %s ran.", 100*reach.Ran/reach.Bytes, code)
	if len(reach.Unreached) > 0 {
		out.WriteString(" Never reached:")
	}
	out.WriteByte('\n')
	could := map[string]string{"environment": "read a variable", "file-read": "read a file", "output": "write output"}
	for _, u := range reach.Unreached[:min(shown, len(reach.Unreached))] {
		fmt.Fprintf(out, "    code in %s that could %s, through %s\n", quote.Line(quote.Shorten(u.Function, 100)), could[u.Capability], quote.Line(quote.Shorten(u.Call, 60)))
	}
	if more := len(reach.Unreached) - shown; more > 0 {
		fmt.Fprintf(out, "    and %d more, which --format json lists\n", more)
	}
}

func deniedCalls(events []sandboxscan.Event) (denied []string) {
	for _, e := range events {
		if call := strings.TrimSpace(string(e.Kind) + " " + quote.Shorten(e.Path+e.Host, 80)); e.Denied && !slices.Contains(denied, call) {
			denied = append(denied, call)
		}
	}
	return denied
}
