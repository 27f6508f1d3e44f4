package dynamic

import (
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// furnish gives a scanned command ordinary files to work on and a layer to write on, and has its writes reported.
func furnish(spec *jail.Spec, world sandboxscan.World, needs mounts.Needs) {
	projects := slices.Clone(needs.Folders)
	if world.Script.MCP && files.Within(worlds.Project, spec.Home) {
		projects = append(projects, worlds.Project)
	}
	// A package.json near the server's code would change how that is loaded.
	projects = slices.DeleteFunc(projects, needs.Touches)
	spec.Files = slices.Concat(spec.Files, worlds.Furniture(world, projects))
	spec.Layer, spec.Output = &needs.Layer, worlds.WithDefaults(world.Limits).Output
	for _, name := range rules.Mounts("no-cache") {
		if _, set := worlds.Lookup(world, name); !set {
			spec.Env = append(spec.Env, name+"=1")
		}
	}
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
	if outcome.End.Status == sandboxscan.Stopped {
		return 0 // so that the first limit is the one that is named
	}
	return size
}
