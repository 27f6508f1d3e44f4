package rules

import (
	"regexp"
	"sync"
)

type topic struct {
	name  string
	words *regexp.Regexp
}

var topics = sync.OnceValue(func() (all []topic) {
	for row := range rows("topics.txt") {
		all = append(all, topic{row[0], regexp.MustCompile(`(?:^|\W)(?:` + row[1] + `)\b`)})
	}
	return all
})

// Topics returns those of topics.txt that a text in lower case touches on.
func Topics(text string) (names []string) {
	for _, t := range topics() {
		if t.words.MatchString(text) {
			names = append(names, t.name)
		}
	}
	return names
}
