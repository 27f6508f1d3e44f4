package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/version"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

// SARIF writes a scan as SARIF 2.1.0. It uses only what the JSON report has.
func SARIF(w io.Writer, r *scan.Report) error {
	run, invocation := sarif.NewRun(), sarif.NewInvocation()
	run.Tool, run.Invocations = &sarif.Tool{Driver: driver(), Extensions: []*sarif.ToolComponent{}}, []*sarif.Invocation{invocation}
	invocation.ExecutionSuccessful, invocation.ExitCode = new(true), new(r.Verdict.ExitCode())
	for _, t := range r.Targets {
		for _, f := range t.Findings {
			run.Results = append(run.Results, result(t, f))
		}
		if t.Reason == "" {
			continue
		}
		// As a result too, since few viewers show notifications.
		unfinished, notification := result(t, shortfall(t)), sarif.NewNotification()
		notification.Level, notification.Message, notification.Locations = unfinished.Level, unfinished.Message, unfinished.Locations
		run.Results = append(run.Results, unfinished)
		invocation.ToolExecutionNotifications = append(invocation.ToolExecutionNotifications, notification)
		if !t.Accepted {
			invocation.ExecutionSuccessful = new(false)
		}
	}
	log := sarif.NewReport()
	log.Runs = append(log.Runs, run)
	content, err := quote.JSON(log)
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}

func driver() *sarif.ToolComponent {
	d := sarif.NewToolComponent()
	d.Name, d.Version = new("sandboxscan"), new(version.Release())
	for _, help := range rules.Helps() {
		rule := sarif.NewReportingDescriptor()
		rule.ID, rule.Name = &help.Rule, &help.Rule
		rule.ShortDescription = &sarif.MultiformatMessageString{Text: &help.Summary}
		rule.FullDescription = &sarif.MultiformatMessageString{Text: &help.Meaning}
		markdown := help.Meaning + "\n\n" + help.Remedy
		rule.Help = &sarif.MultiformatMessageString{Text: new(strings.ReplaceAll(markdown, "`", "")), Markdown: &markdown}
		rule.DefaultConfiguration = sarif.NewReportingConfiguration()
		rule.DefaultConfiguration.Level = help.Level
		// With no security-severity, which GitHub would show in place of each result's own level.
		rule.Properties = &sarif.PropertyBag{Tags: []string{"security"}}
		d.Rules = append(d.Rules, rule)
	}
	return d
}

// shortfall stands for a target that was not fully examined.
func shortfall(t scan.Target) sandboxscan.Finding {
	kind, words := rules.TargetInconclusive, "Not fully examined: "
	if t.Verdict == scan.Error {
		kind, words = rules.TargetError, "Not scanned: "
	}
	f := kind.Finding("", sandboxscan.Sink{}, words+t.Reason+".", "")
	f.Accepted, f.Fingerprint = t.Accepted, t.Fingerprint(f.Rule)
	return f
}

func result(t scan.Target, f sandboxscan.Finding) *sarif.Result {
	r := sarif.NewResult()
	r.RuleID, r.RuleIndex = &f.Rule, slices.IndexFunc(rules.Helps(), func(h rules.Help) bool { return h.Rule == f.Rule })
	r.Level, r.Message, r.Locations = string(f.Severity), message(t, f), []*sarif.Location{location(t, f.Sink)}
	// GitHub reads only the second, and would otherwise hash a line of the file.
	r.PartialFingerprints = map[string]string{"sandboxscan/v1": f.Fingerprint, "primaryLocationLineHash": f.Fingerprint}
	if f.Accepted {
		r.BaselineState = new("unchanged")
		r.Suppressions = []*sarif.Suppression{{Kind: new("external"), Status: new("accepted"), Justification: new("It is in the baseline.")}}
	} else if t.Baseline != "" {
		r.BaselineState = new("new")
	}
	if f.Source != "" {
		r.Properties = &sarif.PropertyBag{Properties: sarif.Properties{"detector": f.Detector, "source": f.Source, "sink": f.Sink.String()}}
		if f.Replay != "" {
			r.Properties.Properties["replay"] = f.Replay
		}
	}
	return r
}

// asText keeps a tool's words from being read as a link or a placeholder.
var asText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func message(t scan.Target, f sandboxscan.Finding) *sarif.Message {
	lines := []string{quote.Line(f.Message)}
	for _, field := range [][2]string{{"Target", t.Name}, {"Source", f.Source}, {"Sink", f.Sink.String()}, {"Evidence", f.Evidence}, {"Replay", f.Replay}} {
		if field[1] != "" {
			lines = append(lines, field[0]+": "+quote.Line(field[1]))
		}
	}
	m := sarif.NewMessage()
	m.Text = new(asText.Replace(strings.Join(lines, "\n")))
	return m
}

func location(t scan.Target, sink sandboxscan.Sink) *sarif.Location {
	artifact, region, logical, l := sarif.NewArtifactLocation(), sarif.NewRegion(), sarif.NewLogicalLocation(), sarif.NewLocation()
	// A finding is about what the file does, and GitHub wants a line.
	artifact.URI, region.StartLine = new(relativeURI(t.File)), new(1)
	logical.Name, logical.FullyQualifiedName, logical.Kind = &t.ID, &t.ID, new("module")
	if sink.Channel != "" {
		logical.Name, logical.FullyQualifiedName, logical.Kind = new(sink.String()), new(t.ID+"/"+sink.String()), new("member")
	}
	l.PhysicalLocation, l.LogicalLocations = &sarif.PhysicalLocation{ArtifactLocation: artifact, Region: region}, []*sarif.LogicalLocation{logical}
	return l
}

func relativeURI(file string) string {
	if file = files.FromHome(file); filepath.IsAbs(file) {
		here, _ := filepath.Abs(".")
		if relative, err := filepath.Rel(here, file); err == nil {
			file = relative
		} else {
			file = filepath.Base(file) // it is on another drive
		}
	}
	// A colon could be taken for the end of a scheme.
	return strings.ReplaceAll((&url.URL{Path: filepath.ToSlash(file)}).EscapedPath(), ":", "%3A")
}
