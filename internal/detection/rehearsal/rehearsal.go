// Package rehearsal completes the world of a server that has a network. A first run
// learns what its hosts should answer and which calls are worth making. Both become
// plain values of the world, so every later run, and every twin, meets the same.
package rehearsal

import (
	"cmp"
	"context"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A Result is a completed world, and the run in it.
type Result struct {
	World sandboxscan.World
	Trace sandboxscan.Trace
	// Steps are those of the world. If it has none, as without a probe, they repeat the calls of the run.
	Steps []sandboxscan.Step
	// LeftOut is as in [sandboxscan.Conversation].
	LeftOut int
	// Unprobed, if not empty, completes "The probe ..." with why the world has none.
	Unprobed string
}

// IsNeeded reports whether a world is yet to be completed for a tool.
func IsNeeded(tool sandboxscan.Tool, world sandboxscan.World) bool {
	return tool.Has(sandboxscan.Network) && world.Script.MCP && world.Probe == sandboxscan.NoProbe && len(world.Script.Steps) == 0
}

// Run completes a world, and runs the tool there.
func Run(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (Result, error) {
	learning := world
	learning.Probe = sandboxscan.LearningProbe
	first, err := tool.Run(ctx, learning)
	if err != nil || first.Conversation == nil {
		return Result{World: world, Trace: first}, err
	}
	world = world.Clone()
	world.Replies = append(world.Replies, first.Learned...)
	mcp.KeepRevision(&world.Script, first.Conversation)
	plain := Result{World: world, Trace: first, Steps: typicalSteps(first.Conversation), LeftOut: first.Conversation.LeftOut}
	if first.Probed == nil {
		plain.Unprobed = "works only in Node and Python"
		return plain, nil
	}

	probed := plain
	if first.Probed.Lost == "" && first.Conversation.Revision != "" {
		probed.Steps = withRepeats(withVariants(plain.Steps, first.Variants), worlds.Calls(world.Script)/2)
		probed.World.Probe, probed.World.Script.Steps = sandboxscan.ReportingProbe, probed.Steps
		probed.Trace, err = tool.Run(ctx, probed.World)
	}
	lost := ""
	if probed.Trace.Probed != nil {
		lost = probed.Trace.Probed.Lost
	}
	if err != nil || lost == "" && shortfall(probed.Trace) == 0 {
		return probed, err
	}
	// The probe may be what is in the way.
	plain.Trace, err = tool.Run(ctx, world)
	if err != nil || lost == "" && probed.World.Probe != sandboxscan.NoProbe && shortfall(plain.Trace) >= shortfall(probed.Trace) {
		return probed, err
	}
	plain.Steps, plain.Unprobed = typicalSteps(plain.Trace.Conversation), cmp.Or(lost, "kept the server from working")
	return plain, nil
}

// shortfall is 0 for a run that exercised the server, and higher the earlier it went wrong.
func shortfall(trace sandboxscan.Trace) int {
	c := trace.Conversation
	switch {
	case c.Revision == "":
		return 3
	case !c.Finished || !trace.End.OK():
		return 2
	case mcp.ShortfallOf(c, mcp.Items(c)).Fault != mcp.NoFault:
		return 1
	}
	return 0
}

// typicalSteps marks, for each subject that is cheap enough, its first step that worked, or else its last.
func typicalSteps(c *sandboxscan.Conversation) []sandboxscan.Step {
	steps, typical, settled := mcp.StepsOf(c), map[string]int{}, map[string]bool{}
	for i, step := range steps {
		isIt := func(e sandboxscan.Exchange) bool {
			return e.Subject == step.Subject && slices.Equal(e.Params, step.Params)
		}
		isSlow := slices.ContainsFunc(c.Exchanges, func(e sandboxscan.Exchange) bool { return isIt(e) && e.Slow }) ||
			!slices.ContainsFunc(c.Exchanges, func(e sandboxscan.Exchange) bool { return isIt(e) && e.Reply != nil })
		if !settled[step.Subject] && !isSlow && step.Method != mcp.Complete {
			typical[step.Subject] = i
			settled[step.Subject] = slices.ContainsFunc(c.Exchanges, func(e sandboxscan.Exchange) bool { return isIt(e) && e.Succeeded })
		}
	}
	for subject, i := range typical {
		steps[i].Typical = true
		steps[i].Costly = slices.ContainsFunc(c.Exchanges, func(e sandboxscan.Exchange) bool { return e.Subject == subject && mcp.IsCostly(e) })
	}
	return steps
}

// withVariants adds a step for each further set of replies.
func withVariants(steps []sandboxscan.Step, variants [][]sandboxscan.Reply) []sandboxscan.Step {
	steps = slices.Clone(steps)
	for _, replies := range variants {
		i := slices.IndexFunc(steps, func(s sandboxscan.Step) bool { return s.Typical && len(replies) > 0 && s.Subject == replies[0].Subject })
		if i >= 0 {
			step := steps[i]
			step.Typical, step.Replies = false, replies
			steps = append(steps, step)
		}
	}
	return steps
}

// withRepeats calls the tools again in turn while there is room, since some change after a few calls.
func withRepeats(steps []sandboxscan.Step, room int) []sandboxscan.Step {
	const rounds = 11
	once := slices.Clone(steps)
	for range rounds {
		for _, step := range once {
			if step.Typical && !step.Costly && step.Method == mcp.CallTool && len(steps) < room {
				step.Typical = false
				steps = append(steps, step)
			}
		}
	}
	return steps
}
