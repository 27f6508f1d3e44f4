package rules

import (
	"regexp"
	"strings"
	"sync"
)

// A Sign is a wording in poison.txt, which rules combine with others.
type Sign struct {
	Pattern *regexp.Regexp
	// Deniable says that it does not count after a negation.
	Deniable bool
	// Job, if not nil, matches the names of tools for which it does not count.
	Job *regexp.Regexp
}

// A PoisonRule is a rule of poison.txt.
type PoisonRule struct {
	Kind   Kind
	Effect string
	// Together are the signs of one sentence, and Near those that may stand beside it.
	Together, Near []string
}

var poisonKinds = map[string]Kind{"error": Poisoning, "warning": LikelyPoisoning}

// Poison returns the signs, by name, and the rules. The caller must not change them.
var Poison = sync.OnceValues(func() (signs map[string]Sign, all []PoisonRule) {
	var definitions []string
	patterns, deniable, jobs := map[string][]string{}, map[string]bool{}, map[string]*regexp.Regexp{}
	for row := range rows("poison.txt") {
		switch row[0] {
		case "define":
			definitions = append(definitions, "{"+row[1]+"}", row[2])
		case "rule":
			together, near, _ := strings.Cut(row[2], " ~ ")
			all = append(all, PoisonRule{poisonKinds[row[1]], row[3], strings.Split(together, " + "), strings.Fields(near)})
		case "unless":
			jobs[row[1]] = regexp.MustCompile(row[2])
		default:
			deniable[row[1]] = row[0] == "asked"
			patterns[row[1]] = append(patterns[row[1]], strings.NewReplacer(definitions...).Replace(row[2]))
		}
	}
	signs = map[string]Sign{}
	for name, lines := range patterns {
		signs[name] = Sign{regexp.MustCompile(strings.Join(lines, "|")), deniable[name], jobs[name]}
	}
	return signs, all
})
