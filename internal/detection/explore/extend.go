package explore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

var inputOf = map[trigger.Kind]flow.InputKind{
	trigger.Arg: flow.Argument, trigger.FirstArg: flow.Argument, trigger.Env: flow.Variable,
	trigger.Stdin: flow.Stdin, trigger.Line: flow.Stdin, trigger.File: flow.File,
}

// extend returns hints that take a kept world's last change further.
func (e *explorer) extend(t trigger.Trigger) (hints []hint) {
	switch last := t[len(t)-1]; {
	case last.Kind == trigger.Folder:
		hints = e.entryHints(last.Name, aimed)
	case last.Kind == trigger.Clock:
		return e.calendarHints(t.Apply(e.Given).Clock)
	case inputOf[last.Kind] != "":
		hints = e.lengthen(last)
	}
	// A leak may wait for a date, or for chance, as well.
	for _, date := range rules.Dates() {
		if e.reads(flow.Clock) {
			hints = append(hints, clockHint(date.After(e.start()), likely, 0))
		}
	}
	for n := range uint64(4) {
		hints = append(hints, hintOf(trigger.Seed, "", strconv.FormatUint(e.Given.Seed+1+n, 10), guess, 0))
	}
	return hints
}

// lengthen adds to an input: an option may need a value, and a command, a list or a file more words.
func (e *explorer) lengthen(last trigger.Change) (hints []hint) {
	kind := inputOf[last.Kind]
	values := e.unmetValues(kind, last.Name)
	// starts are what a further word is appended to.
	starts := map[flow.InputKind][]string{
		flow.Variable: {last.Value + ","},
		flow.Stdin:    {last.Value + " ", last.Value + "\n"},
		flow.File:     {last.Value + "\n"},
	}[kind]
	if end := strings.LastIndexAny(last.Value, " =:,"); end > 0 {
		starts = append(starts, last.Value[:end+1]) // so that the word replaces the last one
	}
	if kind == flow.Argument && !alphanumeric.MatchString(lastField.FindString(last.Value)) {
		starts = append(starts, last.Value) // such as "-" or "--level=", which wants more
	}
	for _, w := range values {
		for _, start := range starts {
			longer := trigger.Change{Kind: last.Kind, Name: last.Name, Value: start + w.text}
			hints = append(hints, hint{changes: trigger.Trigger{longer}, rank: aimed, replacesLast: true})
		}
		switch next := (trigger.Change{Kind: last.Kind, Value: w.text}); last.Kind {
		case trigger.Arg:
			hints = append(hints, hint{changes: trigger.Trigger{next}, rank: aimed})
		case trigger.FirstArg:
			hints = append(hints, hint{changes: trigger.Trigger{next, last}, rank: aimed})
		}
	}
	if kind == flow.File && last.Value != "" {
		hints = append(hints, e.settingHints(last.Name, last.Value, e.valuesOfAny(kind))...)
	}
	return hints
}

// unmetValues returns a meaningless word, and a few values that an input is compared
// with. Those whose comparison no run has reached come first.
func (e *explorer) unmetValues(kind flow.InputKind, name string) []word {
	const most = 8
	var unmet, met []word
	for _, input := range e.inputs(kind) {
		if kind == flow.Variable && input.Name != name {
			continue
		}
		for _, w := range e.valuesFor(input) {
			if e.Ran.Has(w.site) {
				met = append(met, w)
			} else {
				unmet = append(unmet, w)
			}
		}
	}
	return atMost(most, slices.Concat([]word{{text: "x"}}, unmet, met))
}
