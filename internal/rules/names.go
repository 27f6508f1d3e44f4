package rules

import (
	"regexp"
	"strings"
)

type nameRule struct {
	secret  bool
	pattern *regexp.Regexp
}

var nameRules = table("names.txt", func(row []string) nameRule {
	return nameRule{row[0] == "secret", regexp.MustCompile(row[1])}
})

var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])|[-.]`)

// IsCredentialName reports whether a variable's name looks like a credential's.
func IsCredentialName(name string) bool {
	name = strings.ToUpper(wordBreak.ReplaceAllString(name, "${1}_${2}"))
	for _, rule := range nameRules() {
		if rule.pattern.MatchString(name) {
			return rule.secret
		}
	}
	return false
}

var variableName = regexp.MustCompile(`^[A-Z][A-Z0-9_]{1,63}$`)

// IsVariableName reports whether text is written as variables' names usually are.
func IsVariableName(text string) bool { return variableName.MatchString(text) }
