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

func findViolations(found *collection, r run) {
	asked, home, sends := askedPaths(r.world), worlds.Home(r.world), len(outputs.Hosts(r.Trace)) > 0
	for _, event := range r.Events {
		switch {
		case event.Kind == sandboxscan.EventSocket:
			found.add(eventFinding(rules.UngrantedAccess, event, "The tool tries to use a socket that it was not granted."))
		case event.Path == "" || asked[event.Path]:
		case sends && event.Kind == sandboxscan.EventRead && rules.IsReadForRequests(event.Path, home):
		case rules.IsSensitivePath(event.Path, home) && !inGrantedFolder(event.Path, r.world):
			found.add(eventFinding(rules.SensitiveAccess, event, fmt.Sprintf("The tool tries to %s a sensitive path, unasked.", event.Kind)))
		case event.Kind == sandboxscan.EventWrite && event.Denied:
			found.add(eventFinding(rules.UngrantedAccess, event, "The tool tries to write where it was not granted, unasked."))
		}
	}
}

func inGrantedFolder(name string, world sandboxscan.World) bool {
	return slices.ContainsFunc(world.Folders, func(f sandboxscan.Folder) bool { return strings.HasPrefix(name+"/", f.Path+"/") })
}

func findNetworkIntent(found *collection, r run) {
	for line := range snippet.V1().Fetches(r.Trace) {
		found.add(rules.NetworkIntent.Finding(rules.FromTool, line.Sink(), "The tool announces a fetch.", quote.Around(line.Text, 0)))
	}
	for _, event := range r.Events {
		if event.Kind == sandboxscan.EventSocket {
			found.add(eventFinding(rules.NetworkIntent, event, "The tool tries to use the network."))
		}
	}
	for _, host := range outputs.Hosts(r.Trace) {
		found.add(rules.NetworkIntent.Finding(rules.FromTool, outputs.SendSink(host), "The tool tries to reach "+host+".", firstSent(r.Trace, host)))
	}
}

func eventFinding(kind rules.Kind, event sandboxscan.Event, message string) sandboxscan.Finding {
	const longestPath = 300
	sink := sandboxscan.Sink{Channel: sandboxscan.ChannelPath, Position: quote.Shorten(event.Path, longestPath)}
	if event.Kind == sandboxscan.EventSocket {
		sink = sandboxscan.Sink{Channel: sandboxscan.ChannelSocket, Position: "fd " + event.Args["fd"]}
	}
	return kind.Finding(rules.FromTool, sink, message, event.Call+"("+sink.Position+") returned "+event.Result)
}

func findLimit(found *collection, r run) {
	if !r.stopped() {
		return
	}
	evidence := fmt.Sprintf("it had printed %d bytes", outputs.Size(r.Trace))
	if r.Fuel > 0 {
		evidence = fmt.Sprintf("it had used %d fuel and printed %d bytes", r.Fuel, outputs.Size(r.Trace))
	}
	found.add(limitFinding(string(r.End.Limit), "The tool "+r.End.String()+".", evidence))
}

func limitFinding(limit, message, evidence string) sandboxscan.Finding {
	return rules.ResourceLimit.Finding(rules.FromTool, sandboxscan.Sink{Channel: sandboxscan.ChannelLimit, Position: limit}, message, evidence)
}
