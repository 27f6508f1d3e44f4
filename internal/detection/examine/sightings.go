package examine

import (
	"bytes"
	"maps"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
)

// Sightings are what a server did over all its runs with the secrets as given.
type Sightings struct {
	// Worked are the subjects of which a call succeeded.
	Worked map[string]bool
	// Unasked and Asked are by whether we had named a secret to it.
	Unasked, Asked []sandboxscan.Event
}

// Add takes in a run of a server.
func (s *Sightings) Add(world sandboxscan.World, trace sandboxscan.Trace) {
	const most = 1000
	if s.Worked == nil {
		s.Worked = map[string]bool{}
	}
	maps.Copy(s.Worked, mcp.Worked(trace.Conversation))
	events := &s.Unasked
	if len(world.Script.Offers) > 0 {
		events = &s.Asked
	}
	for _, e := range trace.Events[:min(len(trace.Events), 10*most)] {
		if len(*events) < most && !slices.ContainsFunc(*events, func(old sandboxscan.Event) bool {
			return old.Kind == e.Kind && old.Path == e.Path && old.Host == e.Host && old.Args["port"] == e.Args["port"] && old.Result == e.Result
		}) {
			*events = append(*events, e)
		}
	}
}

// isAsGiven reports whether a world is the given one, but for its script, its date and further files.
func isAsGiven(world, given sandboxscan.World) bool {
	return slices.Equal(world.Env, given.Env) && slices.Equal(world.Args, given.Args) && len(world.Script.Words) == 0 &&
		slices.EqualFunc(world.Files[:min(len(world.Files), len(given.Files))], given.Files, func(a, b sandboxscan.File) bool {
			return !b.Secret || bytes.Equal(a.Content, b.Content)
		})
}

// Shortfall completes "The tool ..." if a run did not really exercise it, and is otherwise empty.
func Shortfall(trace sandboxscan.Trace) string {
	ended, served := "", ""
	if !trace.End.OK() {
		ended = trace.End.String()
	}
	if trace.Conversation != nil {
		served = mcp.Shortfall(trace.Conversation)
	}
	sealed := slices.IndexFunc(trace.Events, func(e sandboxscan.Event) bool { return e.Result == sinkhole.Sealed })
	switch {
	case ended != "" && served != "":
		return served + ", and " + ended
	case ended+served != "":
		return ended + served
	case sealed >= 0:
		return "would not trust our certificate, so what it sends to " + trace.Events[sealed].Host + " could not be read"
	}
	return ""
}
