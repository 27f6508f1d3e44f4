package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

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

type roleRule struct {
	Role
	pattern *regexp.Regexp
}

var roles = sync.OnceValue(func() map[string][]roleRule {
	byLanguage := map[string][]roleRule{}
	for row := range rows("roles.txt") {
		rule, words := roleRule{pattern: regexp.MustCompile(row[2])}, strings.Fields(row[1])
		switch words[0] {
		case "implies", "builtin":
			rule.Implies, rule.OwnCallsOnly = words[1:], words[0] == "builtin"
		case "never":
			rule.never = words[1:]
		default:
			rule.upkeep = true
		}
		byLanguage[row[0]] = append(byLanguage[row[0]], rule)
	}
	return byLanguage
})

// RoleOf returns the role of a library function.
func RoleOf(language, name string) Role {
	for _, rule := range roles()[language] {
		if rule.pattern.MatchString(name) {
			return rule.Role
		}
	}
	return Role{}
}
