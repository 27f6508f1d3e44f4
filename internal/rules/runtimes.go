package rules

import (
	"regexp"
	"slices"
	"sync"
)

type runtimeRule struct {
	language, kind string
	pattern        *regexp.Regexp
}

var runtimeRules = sync.OnceValue(func() (all []runtimeRule) {
	for row := range rows("runtimes.txt") {
		all = append(all, runtimeRule{row[0], row[1], regexp.MustCompile(row[2])})
	}
	return all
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
