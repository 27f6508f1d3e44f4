package explore

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// hintOf returns a hint with a single change.
func hintOf(kind trigger.Kind, name, value string, r rank, site int) hint {
	return hint{changes: trigger.Trigger{{Kind: kind, Name: name, Value: value}}, rank: r, site: site}
}

// deriveHints returns the hints that the module gives without being run.
func (e *explorer) deriveHints() (hints []hint) {
	for _, input := range e.Flows.Inputs {
		if input.Own {
			hints = append(hints, e.aimAt(input)...)
		}
	}
	return slices.Concat(hints, e.dateHints(), e.machineHints(), e.guesses())
}

// inputs returns the tool's inputs of one kind.
func (e *explorer) inputs(kind flow.InputKind) []*flow.Input {
	return slices.DeleteFunc(slices.Clone(e.Flows.Inputs), func(input *flow.Input) bool { return input.Kind != kind })
}

// reads reports whether the tool may read a kind of input.
func (e *explorer) reads(kind flow.InputKind) bool {
	return e.Flows.Incomplete != "" || e.Flows.Partial || slices.ContainsFunc(e.Flows.Inputs, func(input *flow.Input) bool { return input.Kind == kind && input.Own })
}

// aimAt gives an input each value that the code compares it with.
func (e *explorer) aimAt(input *flow.Input) (hints []hint) {
	values := e.valuesFor(input)
	switch input.Kind {
	case flow.Variable:
		if input.Name != "" {
			hints = e.variableHints(input.Name, values, input.Site)
		}
	case flow.Environment: // searched as a whole, for "NAME" or "NAME=VALUE"
		for _, w := range values {
			name, value, _ := strings.Cut(w.text, "=")
			if rules.IsVariableName(name) && !e.isSecret(name) {
				hints = append(hints, e.variableHints(name, append(slices.Clip(values), word{value, w.site}), w.site)...)
			}
		}
	case flow.Flag:
		hints = e.argumentHints(aimed, input.Site, "-"+input.Name)
		for _, w := range append(values, word{"1", input.Site}) {
			hints = append(hints, e.flagHints(input.Name, w, aimed)...)
		}
	case flow.Argument:
		for _, w := range values {
			hints = append(hints, e.argumentHints(aimed, w.site, w.text)...)
		}
		for i := 1; i < len(values); i++ { // two in a row may be a command and its subcommand
			hints = append(hints, e.argumentHints(likely, values[i].site, values[i-1].text, values[i].text)...)
		}
	case flow.Stdin:
		hints = e.stdinHints(values, input.Site)
	}
	return hints
}

func (e *explorer) isSecret(name string) bool {
	v, set := worlds.Lookup(e.Given, name)
	return v.Secret || !set && rules.IsCredentialName(name)
}

// isReserved reports whether changing a variable would change the runtime or move the
// decoy files, and so say nothing about the tool.
func isReserved(name string) bool { return rules.IsRuntimeVariable(name) || name == "HOME" }

// variableHints set a variable to each value. A secret must stay, so it gets them as a prefix.
func (e *explorer) variableHints(name string, values []word, site int) (hints []hint) {
	if isReserved(name) {
		return nil
	}
	if _, set := worlds.Lookup(e.Given, name); set {
		hints = append(hints, hintOf(trigger.Unset, name, "", likely, site))
	}
	if e.isSecret(name) {
		for _, w := range values {
			hints = append(hints, hintOf(trigger.Prefix, name, w.text, aimed, w.site))
		}
		return hints
	}
	for _, w := range append(slices.Clip(values), word{"1", site}) {
		hints = append(hints, hintOf(trigger.Env, name, w.text, aimed, w.site))
	}
	for _, usual := range []string{"true", "debug"} { // a library may compare these, out of the analysis's sight
		hints = append(hints, hintOf(trigger.Env, name, usual, likely, site))
	}
	return hints
}

// argumentHints tries arguments after the given ones, before them and in their place.
func (e *explorer) argumentHints(r rank, site int, args ...string) []hint {
	var after, before trigger.Trigger
	for _, arg := range args {
		after = append(after, trigger.Change{Kind: trigger.Arg, Value: arg})
		before = slices.Insert(before, 0, trigger.Change{Kind: trigger.FirstArg, Value: arg})
	}
	hints := []hint{{changes: after, rank: r, site: site}}
	if len(e.Given.Args) > 0 {
		alone := append(trigger.Trigger{{Kind: trigger.NoArgs}}, after...)
		hints = append(hints, hint{changes: before, rank: r, site: site}, hint{changes: alone, rank: max(r, likely), site: site})
	}
	return hints
}

func (e *explorer) flagHints(name string, value word, r rank) []hint {
	if e.Program.Go == nil { // getopt would take "=" for part of the value
		return e.argumentHints(r, value.site, "-"+name, value.text)
	}
	return e.argumentHints(r, value.site, "-"+name+"="+value.text)
}

// decoys plants a fake secret under each name like a credential's that the tool mentions or asks for, and the world lacks.
func (e *explorer) decoys(first sandboxscan.Trace) (changes []trigger.Change) {
	const most = 64
	names := slices.Clone(first.LookedUp)
	for _, w := range e.words {
		if rules.IsVariableName(w.text) && !strings.HasSuffix(w.text, "_") {
			names = append(names, w.text)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if e.needsDecoy(name) && len(changes) < most {
			e.asked[name], changes = true, append(changes, trigger.Change{Kind: trigger.Decoy, Name: name})
		}
	}
	return changes
}

func (e *explorer) needsDecoy(name string) bool {
	_, set := worlds.Lookup(e.Given, name)
	return !set && usualName.MatchString(name) && rules.IsCredentialName(name) && !rules.IsRuntimeVariable(name)
}

// hintsFrom returns hints for the variables and the missing paths that a run is the first to ask for.
func (e *explorer) hintsFrom(t trigger.Trigger, trace sandboxscan.Trace) (hints []hint) {
	const mostPaths = 16
	for _, name := range trace.LookedUp {
		if !usualName.MatchString(name) || e.asked[name] {
			continue
		}
		e.asked[name] = true
		switch {
		case e.needsDecoy(name):
			hints = append(hints, hintOf(trigger.Decoy, name, "", near, 0))
		case !slices.ContainsFunc(e.inputs(flow.Variable), func(input *flow.Input) bool { return input.Name == name }):
			// The name is worked out at run time, so the analysis has no values under it.
			hints = append(hints, e.variableHints(name, e.valuesOfAny(flow.Variable), 0)...)
			for _, w := range e.firstWords() {
				hints = append(hints, e.guessAt(name, w)...)
			}
		}
	}
	paths := 0
	for _, event := range trace.Events {
		isMissing := event.Kind == sandboxscan.EventRead && event.Result == "ENOENT"
		isFolder := event.Path == "/tmp" || event.Path == worlds.Home(e.Given) ||
			slices.ContainsFunc(e.Given.Folders, func(f sandboxscan.Folder) bool { return f.Path == event.Path })
		switch {
		case e.asked[event.Path]:
		case isMissing && paths < mostPaths && !t.Names(event.Path):
			paths++
			e.asked[event.Path], hints = true, append(hints, e.fileHints(event.Path)...)
		case isFolder && event.Call == "path_open":
			e.asked[event.Path], hints = true, append(hints, e.entryHints(event.Path, likely)...)
		}
	}
	return hints
}

// valuesOfAny returns the values for every file, or for every other input of a kind
// whose name is not known, since any of those may be the one that a run asked for.
func (e *explorer) valuesOfAny(kind flow.InputKind) (values []word) {
	for _, input := range e.inputs(kind) {
		if input.Name == "" || kind == flow.File {
			values = append(values, e.valuesFor(input)...)
		}
	}
	return values
}
