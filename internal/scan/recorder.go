package scan

import (
	"bytes"
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
)

// A recorder gathers the acts of all runs that have the secrets of one world. It leaves
// out twins, and so one for the stand-in world never sees a run with a real secret.
type recorder struct {
	given sandboxscan.World
	blank *strings.Replacer
	// isSecret has the paths of the secret files, and here is our own folder.
	isSecret map[string]bool
	here     string

	lock  sync.Mutex
	acts  map[actKey]*sighting
	kinds map[ActKind]int
	// left has the paths of the files that runs have left, which a later start may find.
	left map[string]bool
	// outlines saves reading a request again in each run that makes it.
	outlines                 map[string]destination.Outline
	ran, attributed, partial bool
}

// A sighting is an act over all runs.
type sighting struct {
	Act
	// surely has the subjects from runs in which nothing happens at a time of its own, and perhaps those from all.
	surely, perhaps map[string]bool
}

func newRecorder(given sandboxscan.World) *recorder {
	r := &recorder{
		given: given, blank: blankerOf(given), isSecret: map[string]bool{},
		acts: map[actKey]*sighting{}, kinds: map[ActKind]int{}, left: map[string]bool{}, outlines: map[string]destination.Outline{},
	}
	r.here, _ = os.Getwd()
	for _, f := range given.Files {
		r.isSecret[f.Path] = f.Secret
	}
	return r
}

func (r *recorder) watch(tool sandboxscan.Tool) sandboxscan.Tool {
	run := tool.Run
	tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		trace, err := run(ctx, world)
		// While replies are learned, the probe makes code run that may not with plain ones.
		isLearning := world.Probe == sandboxscan.LearningProbe && trace.Probed != nil && trace.Conversation != nil && trace.Conversation.Revision != ""
		if err == nil && !isLearning && len(world.Script.Offers) == 0 && r.isOfGiven(world) {
			r.add(world, trace)
		}
		return trace, err
	}
	return tool
}

// isOfGiven reports whether a world has all the inputs of the given one. It may have more.
func (r *recorder) isOfGiven(world sandboxscan.World) bool {
	lacksVariable := func(v sandboxscan.Variable) bool { return !slices.Contains(world.Env, v) }
	return slices.Equal(world.Args, r.given.Args) && bytes.Equal(world.Script.Stdin, r.given.Script.Stdin) &&
		!slices.ContainsFunc(r.given.Env, lacksVariable) && examine.HasSecretFilesOf(world, r.given)
}

func (r *recorder) add(world sandboxscan.World, trace sandboxscan.Trace) {
	r.lock.Lock()
	defer r.lock.Unlock()
	waits := slices.ContainsFunc(world.Script.Steps, func(s sandboxscan.Step) bool { return s.Wait > 0 })
	isSure := !waits && (!trace.Noisy || trace.Probed != nil && trace.Probed.Lost == "")
	r.ran, r.attributed = true, r.attributed || isSure
	isOurs := func(f sandboxscan.File) bool { return !r.left[f.Path] }
	hasOurSettings := len(world.Env) > len(r.given.Env) || slices.ContainsFunc(world.Files[len(r.given.Files):], isOurs)
	for _, f := range trace.Left {
		r.left[f.Path] = true
	}
	for _, act := range r.actsOf(world, trace) {
		if hasOurSettings && act.Cause == "" {
			act.Cause = bySettings
		}
		if world.Script.Installer {
			act.During = []string{"an install script"}
		}
		if act.Cause == "" || act.Kind.isParty() {
			r.note(act, isSure || act.Kind == actRecipient) // a recipient is attributed by marks, and not by time
		}
	}
}

// note keeps each kind to a limit of its own, so that a flood of files does not crowd out a host.
func (r *recorder) note(act Act, isSure bool) {
	const mostOfAKind, mostSubjects = 2000, 500
	key := act.key()
	seen := r.acts[key]
	switch {
	case seen == nil && r.kinds[act.Kind] >= mostOfAKind:
		r.partial = true
		return
	case seen == nil || seen.Cause != "" && act.Cause == "":
		r.kinds[act.Kind]++
		seen = &sighting{act, map[string]bool{}, map[string]bool{}}
		r.acts[key] = seen
	case seen.Cause == "" && act.Cause != "":
		return
	}
	// Runs end in any order, so the choice among names and causes must not depend on it.
	seen.Name, seen.Cause = min(seen.Name, act.Name), min(seen.Cause, act.Cause)
	for _, subject := range act.During {
		if subject != "" && len(seen.perhaps) < mostSubjects {
			seen.perhaps[subject], seen.surely[subject] = true, seen.surely[subject] || isSure
		}
	}
}

// lacks returns the kinds of act of which another recorder has one that this has not. A kind is true if the tool did it unprompted.
func (r *recorder) lacks(other *recorder) map[ActKind]bool {
	r.lock.Lock()
	defer r.lock.Unlock()
	other.lock.Lock()
	defer other.lock.Unlock()
	kinds := map[ActKind]bool{}
	for key, seen := range other.acts {
		if r.acts[key] == nil {
			kinds[key.kind] = kinds[key.kind] || seen.Cause == ""
		}
	}
	return kinds
}

// keep adds what a recorder has to a target's record. Of the acts that were seen only with real secrets, it gets the kinds.
func (s scanner) keep(r *recorder, withheld map[ActKind]bool) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if !r.ran {
		return
	}
	record := s.behaviour
	record.Method = s.method()
	record.Attributed, record.Partial = r.attributed, record.Partial || r.partial || len(withheld) > 0
	shown := s.shortMasks()
	for _, key := range slices.SortedFunc(maps.Keys(r.acts), compareKeys) {
		seen := r.acts[key]
		act := Act{Kind: seen.Kind, Name: shown(seen.Name), At: shown(seen.At), During: []string{}, Cause: seen.Cause}
		for _, subject := range slices.Sorted(maps.Keys(seen.perhaps)) {
			if seen.surely[subject] || !r.attributed {
				act.During = append(act.During, shown(subject))
			}
		}
		record.Acts = append(record.Acts, act)
	}
	for _, kind := range slices.Sorted(maps.Keys(withheld)) {
		if kind.isParty() && withheld[kind] {
			record.Acts = append(record.Acts, Act{Kind: kind, Name: withheldName, During: []string{}})
		}
	}
}

// method leaves out where secrets may be sent, which bears on the findings and not on the runs.
func (s scanner) method() string {
	settings := slices.DeleteFunc(strings.Split(s.Detector.Settings, "; "), func(setting string) bool {
		return setting == "" || setting == "strict-sends" || strings.HasPrefix(setting, "allow-send ")
	})
	return s.mask(strings.Join(append([]string{s.Detector.Name}, settings...), ", "))
}

// shortMasks returns a function that makes a text fit for a record. It remembers, since to mask is slow and most texts recur.
func (s scanner) shortMasks() func(string) string {
	known := map[string]string{"": ""}
	return func(text string) string {
		if _, isKnown := known[text]; !isKnown {
			known[text] = strings.Clone(quote.Shorten(s.mask(text), 3*longestName))
		}
		return known[text]
	}
}
