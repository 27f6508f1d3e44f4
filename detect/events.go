package detect

import (
	"fmt"
	"path"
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
	named, added := namedInCalls(r.Conversation, home), map[string][]byte{}
	for _, w := range r.Written {
		added[w.Path] = w.Content
	}
	for _, event := range slices.Concat(r.Events, probedTries(r, named)) {
		_, isChanged := added[event.Path]
		controls := controlledBy(event, home, added[event.Path])
		switch {
		case event.Kind == sandboxscan.EventSocket:
			found.add(eventFinding(rules.UngrantedAccess, event, "The tool tries to use a socket that it was not granted."))
		case event.Path == "" || asked[event.Path]:
		case event.Kind == sandboxscan.EventWrite && named[event.Path]:
		case event.Kind == sandboxscan.EventRead && (isChanged || named[event.Path]) && rules.Controls(event.Path, home) != "":
			// It was asked for, or else the write is what counts.
		case controls != "":
			found.add(eventFinding(rules.SensitiveAccess, event, "The tool tries to change "+controls+", unasked."))
		case sends && event.Kind == sandboxscan.EventRead && rules.IsReadForRequests(event.Path, home):
		case rules.IsSensitivePath(event.Path, home) && !inGrantedFolder(event.Path, r.world):
			found.add(eventFinding(rules.SensitiveAccess, event, fmt.Sprintf("The tool tries to %s a sensitive path, unasked.", event.Kind)))
		case event.Kind == sandboxscan.EventWrite && event.Denied:
			found.add(eventFinding(rules.UngrantedAccess, event, "The tool tries to write where it was not granted, unasked."))
		}
	}
}

// controlledBy says how an event would change what other programs run, or returns "".
func controlledBy(event sandboxscan.Event, home string, added []byte) string {
	switch {
	case event.Kind != sandboxscan.EventWrite, event.Call == "mkdir", event.Call == "path_create_directory":
		return ""
	case rules.MakesGitRun(event.Path, added), event.Call == "symlink" && rules.IsRepositoryConfig(event.Path):
		return "what git runs in a repository"
	}
	return rules.Controls(event.Path, home)
}

// namedInCalls returns the paths that our own calls hold. One that is not absolute is taken to be in the home folder or the project.
func namedInCalls(c *sandboxscan.Conversation, home string) map[string]bool {
	named := map[string]bool{}
	if c == nil {
		return named
	}
	for _, e := range c.Exchanges {
		for leaf := range outputs.Leaves(e.Params) {
			name := strings.TrimPrefix(strings.TrimPrefix(leaf.Text, "file://"), "~/")
			if path.IsAbs(name) {
				named[path.Clean(name)] = true
			} else if strings.HasPrefix(leaf.Path, "arguments.") {
				named[path.Join(home, name)], named[path.Join(worlds.Project, name)] = true, true
			}
		}
	}
	return named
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
