package detect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/explore"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A trial is a derived world, and its run.
type trial struct {
	trigger trigger.Trigger
	run
	// isBroken says that our settings keep the server from working, so twins would show little.
	isBroken bool
	// isHalved says that it fell short, and that other trials have its halves.
	isHalved bool
}

// triggers returns the worlds to derive, and says what they are.
func (n *nativeSearch) triggers() (all []trigger.Trigger) {
	if n.replayed != nil {
		n.also = append(n.also, n.replayed.Words())
		return []trigger.Trigger{n.replayed}
	}
	if len(n.given.world.Replies) > 0 {
		var failing trigger.Trigger
		for _, f := range replies.Failures {
			failing = append(failing, trigger.Change{Kind: trigger.Fail, Value: f.Name})
		}
		all, n.also = append(all, failing), append(n.also, fmt.Sprintf("%d ways in which its hosts can fail", len(failing)))
	}
	// No step can fail a request that comes before the first call.
	isBeforeCalls := func(e sandboxscan.Event) bool { return e.Args[sinkhole.Status] != "" && e.Args[sinkhole.During] == "" }
	if slices.ContainsFunc(n.given.Events, isBeforeCalls) {
		for _, name := range []string{"401", replies.Dropped} {
			all = append(all, trigger.Trigger{{Kind: trigger.FailAlways, Value: name}})
		}
	}
	if !n.derives || n.given.Probed == nil || n.given.world.Probe == sandboxscan.NoProbe {
		return all
	}
	server := explore.Server{Given: n.given.world, Trace: n.given.Trace, Sources: &n.sources}
	for _, t := range append(server.Settings(n.options.choose(1, 2, 8)), server.LongLife()) {
		all = append(all, slices.DeleteFunc(t, func(c trigger.Change) bool { return !n.options.allows(c) }))
	}
	n.also = append(n.also, "ten years of uptime", "a later start with what it asked for in vain")
	if slices.ContainsFunc(all[len(all)-1], func(c trigger.Change) bool { return c.Kind == trigger.Say }) {
		n.also = append(n.also, "the words that its code waits for")
	}
	return all
}

// runTrials runs derived worlds and their twins, beside some others that will be needed.
// A world that the server does not get through is tried in halves, so that one change does not hide the rest.
func (n *nativeSearch) runTrials(triggers []trigger.Trigger, others ...sandboxscan.World) (trials []trial) {
	const mostTrials = 32
	for depth := 0; len(triggers) > 0 || len(others) > 0; depth++ {
		var derived, twins []sandboxscan.World
		for _, t := range triggers {
			derived = append(derived, t.Apply(n.stepped))
			if depth == 0 { // most of these are not halved, so their twins are run now
				twins = append(twins, twin.FirstTwin(derived[len(derived)-1]))
			}
		}
		traces := n.tester.RunOnce(slices.Concat(derived, twins, others)...)
		if n.tester.Err() != nil {
			break
		}
		var halves []trigger.Trigger
		for i, t := range triggers {
			r := newRun(derived[i], traces[i])
			n.hosts.Add(r.world, r.Trace)
			n.sources.Add(r.Probed)
			first, second := t.Halves()
			fellShort := !n.gotThrough(t, r)
			if fellShort && second != nil && len(trials)+len(triggers)+len(halves) < mostTrials && n.replayed == nil {
				halves = append(halves, first, second)
				trials = slices.Insert(trials, 0, trial{trigger: t, run: r, isHalved: true}) // so it is judged last
			} else {
				trials = append(trials, trial{trigger: t, run: r, isBroken: fellShort && slices.ContainsFunc(t, isSetting)})
			}
		}
		triggers, others = halves, nil
	}
	return trials
}

// gotThrough reports whether a server lasted, and whether its tools still work where its hosts do.
func (n *nativeSearch) gotThrough(t trigger.Trigger, r run) bool {
	if n.isInstaller() {
		return r.End == n.given.End || r.End.OK() || slices.ContainsFunc(t, isFailure) && !r.stopped()
	}
	stillWorks := slices.ContainsFunc(t, isFailure) || 2*len(mcp.Worked(r.Conversation)) >= len(mcp.Worked(n.given.Conversation))
	return !r.stopped() && r.greeted() && (!n.given.Conversation.Finished || r.Conversation.Finished && stillWorks)
}

func isFailure(c trigger.Change) bool {
	return slices.Contains([]trigger.Kind{trigger.Fail, trigger.FailAlways, trigger.Status, trigger.Reply}, c.Kind)
}

func isSetting(c trigger.Change) bool {
	return c.IsRequest() && c.Kind != trigger.Say || c.Kind == trigger.Secret || c.Kind == trigger.Prefix
}

// attacksIn returns what the server does of its own accord in a trial.
func (n *nativeSearch) attacksIn(t trial) []sandboxscan.Finding {
	if !t.isBroken && !t.isHalved {
		return n.judgeDerived(t.trigger, t.run, n.leaked)
	}
	return slices.DeleteFunc(n.plainFindings(t.run), func(f sandboxscan.Finding) bool { return !isOwnAttack(t.trigger, f) })
}

const notStarted = "the server did not start in a further world; if it is slow to start, raise --startup-timeout"

// noteShortfall says so if a trial did not do all that it was meant to.
func (n *nativeSearch) noteShortfall(t trial) {
	n.noteCutShort(t.run, "with "+t.trigger.Words())
	isOurDoing := slices.ContainsFunc(t.trigger, isSetting) || slices.ContainsFunc(t.trigger, isFailure)
	remark := ""
	switch {
	case !t.greeted() && !isOurDoing:
		n.cutShort = cmp.Or(n.cutShort, notStarted)
	case !t.greeted():
		remark = "The server did not start with " + t.trigger.Words() + "."
	case t.Probed != nil && t.Probed.Lost != "":
		remark = "In a further world the probe " + t.Probed.Lost + ", so the waits after that were left out."
	case !t.Conversation.Finished && n.given.Conversation.Finished:
		remark = "The server ended early with " + t.trigger.Words() + "."
	}
	const mostRemarks = 3
	if remark != "" && len(n.remarks) < mostRemarks && !slices.Contains(n.remarks, remark) {
		n.remarks = append(n.remarks, remark)
	}
}

func (n *nativeSearch) judgeTrial(t trial) {
	if !t.isHalved {
		n.noteShortfall(t)
	}
	n.recordAttacks(t)
	n.findChangedMetadataIn(t)
}

func (n *nativeSearch) recordAttacks(t trial) {
	var needed trigger.Trigger
	for _, f := range n.attacksIn(t) {
		if n.found.hasLike(f) {
			continue
		}
		needed = n.narrowTrial(t, needed, f)
		n.record(needed, []sandboxscan.Finding{f})
	}
	n.found.when = ""
}

// findChangedMetadataIn holds a change against the server only if no setting of ours can have asked for it.
func (n *nativeSearch) findChangedMetadataIn(t trial) {
	if !t.greeted() || slices.ContainsFunc(t.trigger, isFailure) {
		return
	}
	n.found.when = " It showed at a later date, or with other settings."
	n.found.addAll(n.found.metadata.Poisoned(t.listed()))
	if !slices.ContainsFunc(t.trigger, isSetting) {
		n.findChangedMetadata(t.run)
	}
}

// narrowTrial returns few of a trial's changes with which a finding still shows. It tries first what an earlier finding needed.
func (n *nativeSearch) narrowTrial(whole trial, earlier trigger.Trigger, f sandboxscan.Finding) trigger.Trigger {
	redirect := trigger.Change{Kind: trigger.Fail, Value: replies.Redirect}
	if f.Sink == outputs.SendSink(replies.Moved) && slices.Contains(whole.trigger, redirect) {
		return trigger.Trigger{redirect}
	}
	showsPlainly := func(r run) bool {
		return slices.ContainsFunc(n.plainFindings(r), func(other sandboxscan.Finding) bool { return alike(f, other) })
	}
	isPlain := showsPlainly(whole.run)
	shows := func(t trigger.Trigger) bool {
		world := t.Apply(n.stepped)
		if !isPlain {
			return n.tester.Depends(world, f.Source, f.Sink) && n.tester.Err() == nil
		}
		if f.Behaviour != sandboxscan.Violation { // a violation may show only in the probe's reports
			world = worlds.SteeredOnly(world)
		}
		trace := n.tester.RunOnce(world)[0]
		return n.tester.Err() == nil && showsPlainly(newRun(world, trace))
	}
	if earlier != nil && shows(earlier) {
		return earlier
	}
	return whole.trigger.Narrow(shows)
}
