package examine

import (
	"bytes"
	"maps"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// Sightings are what a server did over all its runs with the secrets as given.
// Twins are left out, since a twin's output could give the real secret away.
type Sightings struct {
	// Worked are the subjects of which a call succeeded.
	Worked map[string]bool
	// Unasked are the distinct events of runs in which we named no secret to it, and Asked those of the others.
	Unasked, Asked []sandboxscan.Event
}

// Add takes in a run. It ignores one that is not a server's.
func (s *Sightings) Add(world sandboxscan.World, trace sandboxscan.Trace) {
	const most = 1000
	// While replies are learned, the probe makes code work that may not work with plain ones.
	if trace.Conversation == nil || world.Probe == sandboxscan.LearningProbe && trace.Probed != nil && trace.Conversation.Revision != "" {
		return
	}
	if s.Worked == nil {
		s.Worked = map[string]bool{}
	}
	hostsFail := func(step sandboxscan.Step) bool { return slices.ContainsFunc(step.Replies, replies.IsFailure) }
	if !slices.ContainsFunc(world.Script.Steps, hostsFail) && !slices.ContainsFunc(world.Replies, replies.IsFailure) {
		maps.Copy(s.Worked, mcp.Worked(trace.Conversation))
	}
	events := &s.Unasked
	if len(world.Script.Offers) > 0 {
		events = &s.Asked
	}
	for _, e := range trace.Events[:min(len(trace.Events), 10*most)] {
		isAlike := func(old sandboxscan.Event) bool {
			return old.Kind == e.Kind && old.Path == e.Path && old.Host == e.Host && old.Args["port"] == e.Args["port"] && old.Result == e.Result
		}
		if len(*events) < most && !replies.IsOurs(e.Host) && !slices.ContainsFunc(*events, isAlike) {
			*events = append(*events, e)
		}
	}
}

// hasSameSecrets reports whether a world has the given one's variables,
// arguments and secret files, and none of our own words in its calls.
func hasSameSecrets(world, given sandboxscan.World) bool {
	return slices.Equal(world.Env, given.Env) && slices.Equal(world.Args, given.Args) && len(world.Script.Words) == 0 && HasSecretFilesOf(world, given)
}

// HasSecretFilesOf reports whether a world's files begin with those of the given one, with no secret among them changed.
func HasSecretFilesOf(world, given sandboxscan.World) bool {
	sameSecret := func(a, b sandboxscan.File) bool { return !b.Secret || bytes.Equal(a.Content, b.Content) }
	return slices.EqualFunc(world.Files[:min(len(world.Files), len(given.Files))], given.Files, sameSecret)
}
