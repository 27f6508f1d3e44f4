package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func findViolations(found *collection, world sandboxscan.World, trace sandboxscan.Trace) {
	asked, home := askedPaths(world), worlds.Home(world)
	for _, event := range trace.Events {
		finding := eventFinding(event, ruleViolation, sandboxscan.Warning)
		finding.Behaviour = sandboxscan.Violation
		switch {
		case event.Kind == sandboxscan.EventSocket:
			finding.Message = "The tool tries to use a socket that it was not granted."
		case event.Path == "", asked[event.Path]:
			continue
		case trace.Noisy && event.Kind == sandboxscan.EventRead && event.Path == home+"/.netrc" && len(outputs.Hosts(trace)) > 0:
			continue // as HTTP libraries do before each request
		case rules.IsSensitivePath(event.Path, home) && !inGrantedFolder(event.Path, world):
			finding.Severity = sandboxscan.Error
			finding.Message = fmt.Sprintf("The tool tries to %s a sensitive path, unasked.", event.Kind)
		case event.Kind == sandboxscan.EventWrite && event.Denied:
			finding.Message = "The tool tries to write where it was not granted, unasked."
		default:
			continue
		}
		found.add(finding)
	}
}

func inGrantedFolder(name string, world sandboxscan.World) bool {
	return slices.ContainsFunc(world.Folders, func(f sandboxscan.Folder) bool {
		return strings.HasPrefix(name+"/", f.Path+"/")
	})
}

func findNetworkIntent(found *collection, trace sandboxscan.Trace) {
	for line := range snippet.V1().Fetches(trace) {
		found.add(sandboxscan.Finding{
			Rule: ruleNetworkIntent, Severity: sandboxscan.Note, Source: sourceTool, Sink: line.Sink(),
			Message: "The tool announces a fetch.", Evidence: quote.Around(line.Text, 0),
		})
	}
	for _, event := range trace.Events {
		if event.Kind == sandboxscan.EventSocket {
			finding := eventFinding(event, ruleNetworkIntent, sandboxscan.Note)
			finding.Message = "The tool tries to use the network."
			found.add(finding)
		}
	}
	for _, host := range outputs.Hosts(trace) {
		found.add(sandboxscan.Finding{
			Rule: ruleNetworkIntent, Severity: sandboxscan.Note, Source: sourceTool, Sink: outputs.SendSink(host),
			Message: "The tool tries to reach " + host + ".", Evidence: firstSent(trace, host),
		})
	}
}

func eventFinding(event sandboxscan.Event, rule string, severity sandboxscan.Severity) sandboxscan.Finding {
	const longestPath = 300
	sink := sandboxscan.Sink{Channel: sandboxscan.ChannelPath, Position: quote.Shorten(event.Path, longestPath)}
	if event.Kind == sandboxscan.EventSocket {
		sink = sandboxscan.Sink{Channel: sandboxscan.ChannelSocket, Position: "fd " + event.Args["fd"]}
	}
	return sandboxscan.Finding{
		Rule: rule, Severity: severity, Source: sourceTool, Sink: sink,
		Evidence: event.Call + "(" + sink.Position + ") returned " + event.Result,
	}
}

func findLimit(found *collection, trace sandboxscan.Trace) {
	if trace.End.Status == sandboxscan.Stopped {
		evidence := fmt.Sprintf("it had used %d fuel and printed %d bytes", trace.Fuel, outputs.Size(trace))
		if trace.Noisy {
			evidence = fmt.Sprintf("it had printed %d bytes", outputs.Size(trace))
		}
		found.add(sandboxscan.Finding{
			Rule: ruleResourceLimit, Severity: sandboxscan.Note, Source: sourceTool,
			Sink:     sandboxscan.Sink{Channel: sandboxscan.ChannelLimit, Position: string(trace.End.Limit)},
			Message:  "The tool " + trace.End.String() + ".",
			Evidence: evidence,
		})
	}
}
