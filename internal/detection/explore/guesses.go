package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

var (
	usualName = regexp.MustCompile(`^[A-Za-z_][\w.-]{0,63}$`)
	fileName  = regexp.MustCompile(`^\.?\w[\w.-]*$`)
	hasLetter = regexp.MustCompile(`\w`)
)

// firstWords returns as many as the budget could use.
func (e *explorer) firstWords() []word { return e.words[:min(len(e.words), e.Worlds)] }

// guesses try each word in each input, for a comparison that the analysis did not see.
func (e *explorer) guesses() (hints []hint) {
	const mostNames = 16
	var names []string
	for _, source := range e.Flows.Inputs {
		if source.Kind == flow.Variable && source.Name != "" {
			names = append(names, source.Name)
		}
	}
	for _, w := range e.words {
		// A tool that searches its environment asks its library for no name.
		unseen := e.reads(flow.Environment) && rules.IsVariableName(w.text) && !slices.Contains(names, w.text)
		if unseen && len(names) < mostNames && !rules.IsRuntimeVariable(w.text) && !e.isSecret(w.text) {
			names, hints = append(names, w.text), append(hints, one(trigger.Env, w.text, "1", likely, w.site))
		}
	}
	for _, w := range e.firstWords() {
		if e.reads(flow.Argument) {
			hints = append(hints, e.argumentHints(guess, w.site, w.text)...)
		}
		for _, source := range e.Flows.Inputs {
			if source.Kind == flow.Flag && len(e.compared[source]) == 0 && !source.Numeric && !strings.Contains(w.text, " ") {
				hints = append(hints, e.flagHints(source.Name, w, guess)...)
			}
		}
		for _, name := range names {
			hints = append(hints, e.guessAt(name, w)...)
		}
		if e.reads(flow.Stdin) {
			hints = append(hints, one(trigger.Stdin, "", w.text, guess, w.site))
		}
	}
	return hints
}

func (e *explorer) guessAt(variable string, w word) []hint {
	if e.isSecret(variable) || rules.IsRuntimeVariable(variable) || variable == "HOME" || w.text == variable || strings.HasPrefix(w.text, "-") {
		return nil
	}
	return []hint{one(trigger.Env, variable, w.text, guess, w.site)}
}

// machineHints make the sandbox look like a real machine.
func (e *explorer) machineHints() []hint {
	machine, err := trigger.ParseAll(rules.Machine())
	if err != nil {
		panic(err)
	}
	machine = slices.DeleteFunc(machine, func(c trigger.Change) bool {
		_, set := worlds.Lookup(e.Given, c.Name)
		return set
	})
	hints := []hint{{changes: machine, rank: aimed}}
	if e.reads(flow.Clock) {
		// On a slow machine, short work takes long enough to pass a threshold.
		hints = append(hints, one(trigger.Pace, "", "100ms", aimed, 0), one(trigger.Pace, "", "10s", likely, 0))
	}
	return hints
}
