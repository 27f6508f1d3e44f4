package rules

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Model is what library.txt says that a function does. It maps each effect to the index
// of the argument that it names, or to -1.
type Model map[string]int

// Follow is the model of a function whose code is analysed.
var Follow = Model{"follow": -1}

// Has reports whether the model has any of some effects.
func (m Model) Has(effects ...string) bool {
	return slices.ContainsFunc(effects, func(effect string) bool {
		_, has := m[effect]
		return has
	})
}

// Index returns the argument that an effect names, or -1.
func (m Model) Index(effect string) int {
	if index, has := m[effect]; has {
		return index
	}
	return -1
}

type modelRule struct {
	languages []string
	model     Model
	pattern   *regexp.Regexp
}

var modelRules = sync.OnceValue(func() (all []modelRule) {
	for row := range rows("library.txt") {
		model := Model{}
		for word := range strings.FieldsSeq(row[1]) {
			effect, argument, _ := strings.Cut(word, "=")
			index, err := strconv.Atoi(argument)
			if err != nil {
				index = -1
			}
			model[effect] = index
		}
		all = append(all, modelRule{strings.Fields(row[0]), model, regexp.MustCompile("^(?:" + row[2] + ")$")})
	}
	return all
})

// ModelOf returns the model of a library function, or nil if it has no entry. The caller
// must not change it.
func ModelOf(language, name string) Model {
	for _, rule := range modelRules() {
		if slices.Contains(rule.languages, language) && rule.pattern.MatchString(name) {
			return rule.model
		}
	}
	return nil
}
