package dynamic

import (
	"context"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/world/learn"
)

// run makes a run. If replies are to be learned, a server that one of them ended is started again with better ones.
func (n *native) run(ctx context.Context, world sandboxscan.World) (trace sandboxscan.Trace, err error) {
	const mostStarts = 6
	var learner *learn.Learner
	once := withSecondGreeting(func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		return n.runWithOpenPorts(ctx, world, learner)
	})
	if world.Probe < sandboxscan.LearningProbe || !world.Script.MCP {
		return once(ctx, world)
	}
	learner = learn.New()
	world.Script.Skip = slices.Clone(world.Script.Skip)
	deaths := map[string]int{}
	for start, again := 0, true; start < mostStarts && again; start++ {
		trace, err = once(ctx, world)
		if err != nil {
			return trace, err
		}
		mcp.KeepRevision(&world.Script, trace.Conversation)
		subject, failed := whereItFailed(trace)
		failed = failed && trace.Probed != nil
		again = failed && learner.Judge(subject, false, string(trace.Stderr))
		deaths[subject]++
		// One call that the server does not survive must not keep the rest from being learned.
		if failed && subject != "" && (!again || deaths[subject] > 1) {
			world.Script.Skip, again = append(world.Script.Skip, subject), true
		}
	}
	trace.Learned = learner.Replies()
	var subjects []string
	for _, e := range trace.Conversation.Exchanges {
		if !slices.Contains(subjects, e.Subject) {
			subjects, trace.Variants = append(subjects, e.Subject), append(trace.Variants, learner.Variants(e.Subject)...)
		}
	}
	return trace, nil
}

// whereItFailed returns the subject of the call at which a server died, or "" if it failed to start or to list.
func whereItFailed(trace sandboxscan.Trace) (subject string, failed bool) {
	c := trace.Conversation
	if trace.End.Status == sandboxscan.Stopped {
		return "", false
	}
	if c.Finished {
		items := mcp.Items(c)
		return "", len(items) <= 1 || mcp.ShortfallOf(c, items).Fault == mcp.FailedList
	}
	for _, e := range c.Exchanges {
		if !mcp.IsMetadata(e) {
			subject = e.Subject
		}
		if e.Reply == nil && !mcp.IsMetadata(e) {
			break
		}
	}
	return subject, true
}
