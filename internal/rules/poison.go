package rules

import (
	"regexp"
	"strings"
	"sync"
)

// A Sign is one of those in poison.txt.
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
var Poison = sync.OnceValues(func() (map[string]Sign, []PoisonRule) {
	var definitions []string
	var all []PoisonRule
	signs, patterns := map[string]Sign{}, map[string][]string{}
	for row := range rows("poison.txt") {
		switch sign := signs[row[1]]; row[0] {
		case "define":
			definitions = append(definitions, "{"+row[1]+"}", row[2])
		case "rule":
			together, near, _ := strings.Cut(row[2], " ~ ")
			all = append(all, PoisonRule{poisonKinds[row[1]], row[3], strings.Split(together, " + "), strings.Fields(near)})
		case "unless":
			sign.Job = regexp.MustCompile(row[2])
			signs[row[1]] = sign
		default:
			sign.Deniable = row[0] == "asked"
			signs[row[1]], patterns[row[1]] = sign, append(patterns[row[1]], strings.NewReplacer(definitions...).Replace(row[2]))
		}
	}
	for name, sign := range signs {
		sign.Pattern = regexp.MustCompile(strings.Join(patterns[name], "|"))
		signs[name] = sign
	}
	return signs, all
})
