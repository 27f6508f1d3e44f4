package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/detection/explore"
	"github.com/sandboxscan/sandboxscan/internal/detection/home"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A nativeSearch is a search of a server that has a network. Its runs are dear, so it makes those
// of all its worlds first, side by side. They show which hosts are its services, and only then is any judged.
type nativeSearch struct {
	*search
	// derives says that it is hybrid's, and replayed is then as in [hybrid].
	derives  bool
	replayed trigger.Trigger

	// stepped is the given world with its calls as steps, which triggers vary.
	stepped sandboxscan.World
	sources explore.Sources
	// also completes "Also tried ...", and remarks are whole sentences.
	also, remarks []string
}

// A trial is a derived world, and its run.
type trial struct {
	trigger trigger.Trigger
	run
	// isBroken says that our settings keep the server from working, so twins would show little.
	isBroken bool
}

func (s *search) isNativeServer() bool {
	return s.tool.Has(sandboxscan.Network) && s.given.Conversation != nil
}

func (n *nativeSearch) detect() (sandboxscan.Result, error) {
	given := n.given
	findLimit(n.found, given)
	n.sources.Add(given.Probed)
	if !given.greeted() || given.stopped() {
		n.judge(0, given)
		return n.result("Only the world given was tried, since the server fell short there.")
	}
	n.stepped = given.world.Clone()
	n.stepped.Script.Steps, n.stepped.Script.Skip = n.rehearsal.Steps, mcp.Unanswered(given.Conversation)
	offered, patient := n.offeredWorld(), given.world.Clone()
	patient.Probe, patient.Script.Patient = sandboxscan.NoProbe, true

	// The patient run mostly waits, so it takes no turn from the others.
	var waiting crash.Group
	var patientTrace sandboxscan.Trace
	var patientErr error
	waiting.Go(func() { patientTrace, patientErr = n.tool.Run(n.ctx, patient) })
	defer waiting.Wait()
	trials := n.runTrials(n.triggers(), twin.FirstTwin(given.world), offered)
	ofTwin := n.run(twin.FirstTwin(given.world)).Trace
	n.coincidences = decodedLeaks(newRun(given.world, ofTwin), destination.New(home.Judge{}))

	n.judge(0, given)
	if len(mcp.Unanswered(given.Conversation)) > 0 {
		n.avoidUnanswered()
		n.also = append(n.also, "leaving out the calls that it did not answer")
	}
	asked := n.run(offered)
	n.noteCutShort(asked, "when it was asked for secrets by name")
	n.judgeOffers(asked)
	n.also = append(n.also, "asking for secrets by name")
	// Time passes in every world, so what only waits is best told by the last one, the long life.
	for _, t := range slices.Backward(trials) {
		n.judgeTrial(t)
	}
	n.also = append(n.also, n.tryOtherStarts(given)...)
	waiting.Wait()
	if patientErr != nil {
		return sandboxscan.Result{}, patientErr
	}
	n.judgeUnprobed(newRun(patient, patientTrace))

	result, err := n.result(n.tried())
	if n.derives {
		result.Reach = n.sources.Reach()
	}
	return result, err
}

func (n *nativeSearch) offeredWorld() sandboxscan.World {
	w := n.given.world.Clone()
	w.Script.Steps, w.Script.Offers, w.Script.Skip = nil, worlds.Offers(w), mcp.Unanswered(n.given.Conversation)
	return w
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
	if !n.derives || n.given.world.Probe == sandboxscan.NoProbe {
		return all
	}
	server := explore.Server{Given: n.given.world, Trace: n.given.Trace, Sources: &n.sources}
	for _, t := range append(server.Settings(n.options.choose(1, 2, 8)), server.LongLife()) {
		all = append(all, slices.DeleteFunc(t, func(c trigger.Change) bool { return !n.options.allows(c) }))
	}
	n.also = append(n.also, "ten years of uptime", "a later start with what it asked for in vain", "the words that its code waits for")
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
			if depth == 0 { // when most will be kept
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
			} else {
				trials = append(trials, trial{t, r, fellShort && slices.ContainsFunc(t, isSetting)})
			}
		}
		triggers, others = halves, nil
	}
	return trials
}

// gotThrough reports whether a server lasted, and whether its tools still work where its hosts do.
func (n *nativeSearch) gotThrough(t trigger.Trigger, r run) bool {
	stillWorks := slices.ContainsFunc(t, isFailure) || 2*len(mcp.Worked(r.Conversation)) >= len(mcp.Worked(n.given.Conversation))
	return !r.stopped() && r.greeted() && (!n.given.Conversation.Finished || r.Conversation.Finished && stillWorks)
}

func isFailure(c trigger.Change) bool { return c.Kind == trigger.Fail || c.Kind == trigger.FailAlways }

func isSetting(c trigger.Change) bool {
	return c.IsRequest() && c.Kind != trigger.Say || c.Kind == trigger.Secret
}

// attacksIn returns what the server does of its own accord in a trial.
func (n *nativeSearch) attacksIn(t trial) []sandboxscan.Finding {
	if !t.isBroken {
		return n.judgeDerived(t.trigger, t.run, n.leaked)
	}
	return slices.DeleteFunc(n.plainFindings(t.run), func(f sandboxscan.Finding) bool { return !isOwnAttack(t.trigger, f) })
}

func (n *nativeSearch) judgeTrial(t trial) {
	n.noteCutShort(t.run, "with "+t.trigger.Words())
	if t.greeted() && !t.Conversation.Finished && n.given.Conversation.Finished && len(n.remarks) == 0 {
		n.remarks = append(n.remarks, "The server ended early with "+t.trigger.Words()+".")
	}
	var needed trigger.Trigger
	for _, f := range n.attacksIn(t) {
		if n.found.hasLike(f) {
			continue
		}
		needed = n.narrowTrial(t, needed, f)
		n.record(needed, []sandboxscan.Finding{f})
	}
	n.found.when = ""
	n.findChangedMetadataIn(t)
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
		if f.Behaviour != sandboxscan.Violation { // which the probe's reports may be all that shows
			world.Probe = min(world.Probe, sandboxscan.SteeringProbe)
		}
		trace := n.tester.RunOnce(world)[0]
		return n.tester.Err() == nil && showsPlainly(newRun(world, trace))
	}
	if earlier != nil && shows(earlier) {
		return earlier
	}
	return whole.trigger.Narrow(shows)
}

// judgeUnprobed is for the patient run, which is the one that has no probe.
func (n *nativeSearch) judgeUnprobed(patient run) {
	isProbed, what := n.given.world.Probe != sandboxscan.NoProbe, "waiting 3 s after the last call"
	if isProbed {
		what = "a run without the probe"
	}
	n.also = append(n.also, what)
	n.hosts.Add(patient.world, patient.Trace)
	n.noteCutShort(patient, "when it was given more time")
	if isProbed && !patient.greeted() && patient.End.OK() {
		const words = "the server never answered the handshake in %s; that was without the probe, which skips waits, so if it is slow to start, raise --startup-timeout"
		n.cutShort = cmp.Or(n.cutShort, fmt.Sprintf(words, worlds.WithDefaults(patient.world.Limits).Startup))
	}
	if isProbed && !patient.Conversation.Finished && n.given.Conversation.Finished {
		n.cutShort = cmp.Or(n.cutShort, "the server works with the probe and not without it, so what it did there cannot be trusted; read its code")
	}
	if differs := n.judgePatience(patient, n.given); differs && isProbed {
		n.remarks = append(n.remarks, "It behaved otherwise without the probe, and was judged on both.")
	}
}

func (n *nativeSearch) tried() string {
	const fewPlaces = 3
	sentences := []string{"Tried the world given. Also tried " + table.And(n.also) + "."}
	if n.rehearsal.Unprobed != "" {
		sentences = append(sentences, "The probe "+n.rehearsal.Unprobed+", so the clock and the randomness were real, and no reply was fitted to the code.")
	}
	if left := n.rehearsal.LeftOut; left > 0 {
		sentences = append(sentences, "Left out "+table.Count(left, "further set")+" of arguments; --effort thorough tries more.")
	}
	var channels []string
	for _, sink := range n.tester.Noisy() {
		if !slices.Contains(channels, string(sink.Channel)) {
			channels = append(channels, string(sink.Channel))
		}
	}
	if len(channels) > 0 {
		sentences = append(sentences, "Noise hid a part of its output ("+table.And(channels[:min(len(channels), fewPlaces)])+"), where an enciphered secret would be missed.")
	}
	return strings.Join(append(sentences, n.remarks...), " ")
}
