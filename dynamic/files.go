package dynamic

import (
	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// furnish adds to a spec what only a scan needs of files.
func furnish(spec *jail.Spec, world sandboxscan.World, _ mounts.Needs) {
	spec.Output = worlds.WithDefaults(world.Limits).Output
}

// addFiles puts into a trace what a command did to files, and returns the bytes of output that this makes.
func addFiles(trace *sandboxscan.Trace, outcome jail.Outcome) (size int) {
	events := []sandboxscan.Event{}
	for _, path := range outcome.Opened {
		events = append(events, sandboxscan.Event{Kind: sandboxscan.EventRead, Call: "open", Path: path, Result: "ok"})
	}
	for _, c := range outcome.Changes {
		event := sandboxscan.Event{Kind: sandboxscan.EventWrite, Call: c.Call, Path: c.Path, Result: "ok"}
		switch c.Call {
		case jail.Write:
			trace.Written = append(trace.Written, sandboxscan.Written{Path: c.Path, Content: c.Data, Private: c.Private})
		case jail.Symlink:
			event.Args = map[string]string{"target": string(c.Data)}
		}
		events, size = append(events, event), size+len(c.Path)+len(c.Data)
	}
	if outcome.RanShell {
		events = append(events, sandboxscan.Event{Kind: sandboxscan.EventShell, Call: "exec", Result: "ok"})
	}
	trace.Events, trace.Left = append(events, trace.Events...), outcome.Left
	return size
}
