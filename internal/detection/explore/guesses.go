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
	usualName    = regexp.MustCompile(`^[A-Za-z_][\w.-]{0,63}$`)
	fileName     = regexp.MustCompile(`^\.?\w[\w.-]*$`)
	alphanumeric = regexp.MustCompile(`\w`)
)

// firstWords returns as many words as the budget of worlds could use.
func (e *explorer) firstWords() []word { return atMost(e.Worlds, e.words) }

// guesses try each word in each input, for a comparison that the analysis did not see.
func (e *explorer) guesses() (hints []hint) {
	const mostNames = 16
	var names []string
	for _, input := range e.inputs(flow.Variable) {
		if input.Name != "" {
			names = append(names, input.Name)
		}
	}
	for _, w := range e.words {
		// A tool that searches its whole environment looks no variable up, so any word may name one.
		unseen := e.reads(flow.Environment) && rules.IsVariableName(w.text) && !slices.Contains(names, w.text)
		if unseen && len(names) < mostNames && !rules.IsRuntimeVariable(w.text) && !e.isSecret(w.text) {
			names, hints = append(names, w.text), append(hints, hintOf(trigger.Env, w.text, "1", likely, w.site))
		}
	}
	// Nothing is known of the values that these flags take.
	flags := slices.DeleteFunc(e.inputs(flow.Flag), func(flag *flow.Input) bool { return len(e.compared[flag]) > 0 || flag.Numeric })
	for _, w := range e.firstWords() {
		if e.reads(flow.Argument) {
			hints = append(hints, e.argumentHints(guess, w.site, w.text)...)
		}
		for _, flag := range flags {
			if !strings.Contains(w.text, " ") {
				hints = append(hints, e.flagHints(flag.Name, w, guess)...)
			}
		}
		for _, name := range names {
			hints = append(hints, e.guessAt(name, w)...)
		}
		if e.reads(flow.Stdin) {
			hints = append(hints, hintOf(trigger.Stdin, "", w.text, guess, w.site))
		}
	}
	return hints
}

func (e *explorer) guessAt(variable string, w word) []hint {
	if e.isSecret(variable) || isReserved(variable) || w.text == variable || strings.HasPrefix(w.text, "-") {
		return nil
	}
	return []hint{hintOf(trigger.Env, variable, w.text, guess, w.site)}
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
		hints = append(hints, hintOf(trigger.Pace, "", "100ms", aimed, 0), hintOf(trigger.Pace, "", "10s", likely, 0))
	}
	return hints
}
