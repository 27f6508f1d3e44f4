package rules

import "regexp"

type topic struct {
	name  string
	words *regexp.Regexp
}

var topics = table("topics.txt", func(row []string) topic {
	return topic{row[0], regexp.MustCompile(`(?:^|\W)(?:` + row[1] + `)\b`)}
})

// Topics returns the topics of topics.txt that a text in lower case touches on.
func Topics(text string) (names []string) {
	for _, t := range topics() {
		if t.words.MatchString(text) {
			names = append(names, t.name)
		}
	}
	return names
}
