// Package report writes the results of scan, inspect and paper for people to
// read. Whatever came from a tool goes through package safe on its way out.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/safe"
	"github.com/sandboxscan/sandboxscan/internal/scan"
	"github.com/sandboxscan/sandboxscan/internal/table"
)

// Scan writes the verdict, each target's findings, and what was tried.
func Scan(w io.Writer, r *scan.Report, detector sandboxscan.Detector, palette Palette) error {
	var out strings.Builder
	if len(r.Targets) > 1 {
		fmt.Fprintf(&out, "%s: %s (%s)\n\n", palette.paint(string(r.Verdict)), table.Count(len(r.Targets), "target"), verdictCounts(r.Targets))
	}
	for i, target := range r.Targets {
		if i > 0 && (hasDetail(target) || hasDetail(r.Targets[i-1])) {
			out.WriteByte('\n')
		}
		writeTarget(&out, target, palette)
	}
	if slices.ContainsFunc(r.Targets, func(t scan.Target) bool { return t.Baseline != "" }) {
		out.WriteString("\n" + table.Wrap(safe.Line(whatWasAccepted(r.Targets))))
	}
	if len(r.Disabled) > 0 {
		out.WriteString("\n" + table.Wrap(safe.Line("Turned off, and not scanned: "+table.Few(r.Disabled, 10)+".")))
	}
	if slices.ContainsFunc(r.Targets, wasTried) {
		out.WriteString("\n" + whatWasTried(r, detector))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func verdictCounts(targets []scan.Target) string {
	counts := map[scan.Verdict]int{}
	for _, t := range targets {
		counts[t.Verdict]++
	}
	var parts []string
	for _, v := range scan.Verdicts {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", v, counts[v]))
		}
	}
	return strings.Join(parts, ", ")
}

func whatWasAccepted(targets []scan.Target) string {
	var findings, unfinished int
	var unknown []string
	for _, t := range targets {
		for _, f := range t.Findings {
			if f.Accepted {
				findings++
			}
		}
		if t.Accepted {
			unfinished++
		}
		if t.Baseline == scan.Unknown {
			unknown = append(unknown, t.Name)
		}
	}
	text := "The baseline accepted " + table.Count(findings, "finding")
	if unfinished > 0 {
		text += ", and " + table.Count(unfinished, "target") + " still not fully examined"
	}
	if len(unknown) > 0 {
		text += ". It does not have " + table.Few(unknown, 5)
	}
	return text + "."
}

func hasDetail(t scan.Target) bool { return len(t.Findings) > 0 || t.Run != nil || t.Server != nil }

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
	return palette.paint(string(t.Verdict)) + ": " + safe.Line(line)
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
	field := func(name, text string) { fmt.Fprintf(out, "    %-9s %s\n", name, safe.Line(text)) }
	out.WriteString(Headline(t, palette) + "\n")
	for _, f := range t.Findings {
		if f.Accepted {
			fmt.Fprintf(out, "\n  accepted %s %s: %s\n", f.Severity, f.Rule, safe.Line(f.Source+" to "+f.Sink.String()))
			continue
		}
		fmt.Fprintf(out, "\n  %s %s: %s\n", palette.paint(string(f.Severity)), f.Rule, safe.Line(f.Message))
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
	fmt.Fprintf(out, "\n  %s %s%s.\n", title, safe.Line(t.Run.End.String()), work)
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
			field(stream.name, safe.Around(text[complaint(text):], 0))
		default:
			field(stream.name, safe.Around(text, 0))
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
	for line := range strings.Lines(table.Wrap(safe.Line(text))) {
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
		fmt.Fprintf(out, "    code in %s that could %s, through %s\n", safe.Line(safe.Shorten(u.Function, 100)), could[u.Capability], safe.Line(safe.Shorten(u.Call, 60)))
	}
	if more := len(reach.Unreached) - shown; more > 0 {
		fmt.Fprintf(out, "    and %d more, which --format json lists\n", more)
	}
}

func deniedCalls(events []sandboxscan.Event) (denied []string) {
	for _, e := range events {
		if call := strings.TrimSpace(string(e.Kind) + " " + safe.Shorten(e.Path+e.Host, 80)); e.Denied && !slices.Contains(denied, call) {
			denied = append(denied, call)
		}
	}
	return denied
}

// wasTried reports whether the detector was put to a target, as it is not to a saved tool list.
func wasTried(t scan.Target) bool { return t.Run != nil || t.Reason == "" && t.Server == nil }

// mayLackSecret leaves out the entries of configs, which have fakes of their own credentials.
func mayLackSecret(r *scan.Report) bool {
	return slices.ContainsFunc(r.Targets, func(t scan.Target) bool { return wasTried(t) && !t.IsConfigEntry() })
}

func whatWasTried(r *scan.Report, detector sandboxscan.Detector) string {
	tried := fmt.Sprintf("Detector %s, seed %d. %s", detector.Name, r.Seed, detector.Doc)
	if detector.Approach == sandboxscan.Static {
		tried += " Nothing was run."
	}
	secrets, decoys := "Secrets: ", table.Count(len(r.Decoys), "decoy")
	switch {
	case len(r.Secrets) > 0:
		secrets += table.Few(r.Secrets, 5) + ", beside " + decoys + "."
	case mayLackSecret(r):
		secrets += decoys + " in the usual places. Add the one that the tool expects with --secret NAME."
	default:
		secrets += decoys + " in the usual places, and a fake of any credential in the config."
	}
	if slices.ContainsFunc(r.Targets, func(t scan.Target) bool { return t.Run != nil && t.Run.StandIn }) {
		secrets += " What is quoted comes from a run with look-alike values; --show-secrets quotes the real ones."
	}
	return table.Wrap(tried) + table.Wrap(safe.Line(secrets))
}
