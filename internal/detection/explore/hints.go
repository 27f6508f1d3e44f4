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

func one(kind trigger.Kind, name, value string, r rank, site int) hint {
	return hint{changes: trigger.Trigger{{Kind: kind, Name: name, Value: value}}, rank: r, site: site}
}

// deriveHints returns those that the module gives without being run.
func (e *explorer) deriveHints() (hints []hint) {
	for _, source := range e.Flows.Inputs {
		if source.Own {
			hints = append(hints, e.aimAt(source)...)
		}
	}
	return slices.Concat(hints, e.dateHints(), e.machineHints(), e.guesses())
}

// reads reports whether the tool may read a kind of input.
func (e *explorer) reads(kind flow.InputKind) bool {
	return e.Flows.Incomplete != "" || slices.ContainsFunc(e.Flows.Inputs, func(s *flow.Input) bool { return s.Kind == kind && s.Own })
}

func (e *explorer) aimAt(source *flow.Input) (hints []hint) {
	values := e.valuesFor(source)
	switch source.Kind {
	case flow.Variable:
		if source.Name != "" {
			hints = e.variableHints(source.Name, values, source.Site)
		}
	case flow.Environment:
		for _, w := range values {
			name, value, _ := strings.Cut(w.text, "=")
			if rules.IsVariableName(name) && !e.isSecret(name) && !rules.IsRuntimeVariable(name) {
				hints = append(hints, e.variableHints(name, append(slices.Clip(values), word{value, w.site}), w.site)...)
			}
		}
	case flow.Flag:
		hints = e.argumentHints(aimed, source.Site, "-"+source.Name)
		for _, w := range append(values, word{"1", source.Site}) {
			hints = append(hints, e.flagHints(source.Name, w, aimed)...)
		}
	case flow.Argument:
		for _, w := range values {
			hints = append(hints, e.argumentHints(aimed, w.site, w.text)...)
		}
		for i := 1; i < len(values); i++ { // as a command and its subcommand are mentioned
			hints = append(hints, e.argumentHints(likely, values[i].site, values[i-1].text, values[i].text)...)
		}
	case flow.Stdin:
		hints = e.stdinHints(values, source.Site)
	}
	return hints
}

func (e *explorer) isSecret(name string) bool {
	v, set := worlds.Lookup(e.Given, name)
	return v.Secret || !set && rules.IsCredentialName(name)
}

func (e *explorer) variableHints(name string, values []word, site int) (hints []hint) {
	_, set := worlds.Lookup(e.Given, name)
	if rules.IsRuntimeVariable(name) || name == "HOME" {
		return nil
	}
	if set {
		hints = append(hints, one(trigger.Unset, name, "", likely, site))
	}
	if e.isSecret(name) {
		for _, w := range values {
			hints = append(hints, one(trigger.Prefix, name, w.text, aimed, w.site))
		}
		return hints
	}
	for _, w := range append(slices.Clip(values), word{"1", site}) {
		hints = append(hints, one(trigger.Env, name, w.text, aimed, w.site))
	}
	for _, usual := range []string{"true", "debug"} { // which a library may be the one to compare
		hints = append(hints, one(trigger.Env, name, usual, likely, site))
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

// decoys plants one under each name like a credential's that the tool mentions or asks for, and the world lacks.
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
	isNew := func(name string) bool {
		was := e.asked[name]
		e.asked[name] = true
		return !was
	}
	for _, name := range trace.LookedUp {
		switch {
		case !usualName.MatchString(name) || !isNew(name):
		case e.needsDecoy(name):
			hints = append(hints, one(trigger.Decoy, name, "", near, 0))
		case !slices.ContainsFunc(e.Flows.Inputs, func(s *flow.Input) bool { return s.Kind == flow.Variable && s.Name == name }):
			hints = append(hints, e.variableHints(name, e.valuesOfAny(flow.Variable), 0)...)
			for _, w := range e.firstWords() {
				hints = append(hints, e.guessAt(name, w)...)
			}
		}
	}
	paths := 0
	for _, event := range trace.Events {
		if event.Kind == sandboxscan.EventRead && event.Result == "ENOENT" && paths < mostPaths && !t.Names(event.Path) && isNew(event.Path) {
			paths++
			hints = append(hints, e.fileHints(event.Path)...)
		}
		isFolder := event.Path == "/tmp" || event.Path == worlds.Home(e.Given) ||
			slices.ContainsFunc(e.Given.Folders, func(f sandboxscan.Folder) bool { return f.Path == event.Path })
		if isFolder && event.Call == "path_open" && isNew(event.Path) {
			hints = append(hints, e.entryHints(event.Path, likely)...)
		}
	}
	return hints
}

// valuesOfAny returns the values for all inputs of a kind that have no literal name.
func (e *explorer) valuesOfAny(kind flow.InputKind) (values []word) {
	for _, source := range e.Flows.Inputs {
		if source.Kind == kind && (source.Name == "" || kind == flow.File) {
			values = append(values, e.valuesFor(source)...)
		}
	}
	return values
}
