package rules

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file loads what is known about each language's own library: what a function does
// with data (library.txt), how it counts towards a capability (roles.txt), and which
// names belong to the language and not to the tool (runtimes.txt).

// A functionRule gives a value to the functions of some languages whose names match a pattern.
type functionRule[T any] struct {
	languages []string
	pattern   *regexp.Regexp
	value     T
}

// firstMatch returns the value of the first rule that covers a function, or the zero value.
func firstMatch[T any](all []functionRule[T], language, name string) (value T) {
	for _, rule := range all {
		if slices.Contains(rule.languages, language) && rule.pattern.MatchString(name) {
			return rule.value
		}
	}
	return value
}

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

var models = table("library.txt", func(row []string) functionRule[Model] {
	model := Model{}
	for word := range strings.FieldsSeq(row[1]) {
		effect, argument, _ := strings.Cut(word, "=")
		index, err := strconv.Atoi(argument)
		if err != nil {
			index = -1
		}
		model[effect] = index
	}
	return functionRule[Model]{strings.Fields(row[0]), regexp.MustCompile("^(?:" + row[2] + ")$"), model}
})

// ModelOf returns the model of a library function, or nil if it has no entry. The caller
// must not change it.
func ModelOf(language, name string) Model { return firstMatch(models(), language, name) }

// A Role says how a library function counts on a path to a capability. roles.txt explains each.
type Role struct {
	// Implies are the capabilities that calling the function gives.
	Implies []string
	// OwnCallsOnly limits Implies to calls from the tool's own code.
	OwnCallsOnly bool

	never  []string
	upkeep bool
}

// Hides reports whether no path to a capability goes through the function.
func (r Role) Hides(capability string) bool { return r.upkeep || slices.Contains(r.never, capability) }

var roles = table("roles.txt", func(row []string) functionRule[Role] {
	role, words := Role{}, strings.Fields(row[1])
	switch words[0] {
	case "implies", "builtin":
		role.Implies, role.OwnCallsOnly = words[1:], words[0] == "builtin"
	case "never":
		role.never = words[1:]
	default:
		role.upkeep = true
	}
	return functionRule[Role]{strings.Fields(row[0]), regexp.MustCompile(row[2]), role}
})

// RoleOf returns the role of a library function.
func RoleOf(language, name string) Role { return firstMatch(roles(), language, name) }

type runtimeRule struct {
	language, kind string
	pattern        *regexp.Regexp
}

var runtimeRules = table("runtimes.txt", func(row []string) runtimeRule {
	return runtimeRule{row[0], row[1], regexp.MustCompile(row[2])}
})

// IsRuntimeFunction reports whether a function belongs to a language's runtime or standard library.
func IsRuntimeFunction(language, name string) bool {
	return slices.ContainsFunc(runtimeRules(), func(r runtimeRule) bool {
		return r.language == language && r.kind == "function" && r.pattern.MatchString(name)
	})
}

// IsRuntimeVariable reports whether the runtime of any language reads a variable for itself.
func IsRuntimeVariable(name string) bool {
	return slices.ContainsFunc(runtimeRules(), func(r runtimeRule) bool { return r.kind == "variable" && r.pattern.MatchString(name) })
}
