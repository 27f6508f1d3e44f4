package explore

import (
	"regexp"
	"slices"
	"strings"
)

// comparisons are the ways in which code tests a value, for which NAME stands. The group has the words that it is tested against.
var comparisons = []string{
	`NAME[^\n;&|]{0,40}?(?:[=!]==?|\bin\b|\.(?:includes|starts[Ww]ith|ends[Ww]ith)\()\s*[\[({]?\s*((?:WORD\s*,?\s*)+)`,
	`((?:WORD\s*,?\s*)+)(?:\]\)?\.(?:includes|indexOf|has)\(|[=!]==?|\bin\b)[^\n;&|,]{0,40}?NAME`,
	`/\^?\(?(?:\?:)?([\w|-]{1,80})\)?\$?/i?\.test\([^\n;&|,]{0,40}?NAME`,
	`(?:switch\s*\(|match\s)[^\n;]{0,40}?NAME[^\n{:]{0,40}[{:]\s*((?:case\s+WORD\s*:\s*)+)`,
}

var (
	comparedWord = regexp.MustCompile(`[\w.-]+(?::[\w.-]+)*`)
	// turnsOff are the words that keep code from running, and those of the tests themselves.
	turnsOff = []string{"0", "false", "off", "no", "none", "string", "undefined", "case"}
)

// comparedWith returns the strings that a variable is compared with, where it is read or under the name that it is given there.
func (s *Sources) comparedWith(variable string) (values []string) {
	name := regexp.QuoteMeta(variable)
	given := regexp.MustCompile(`(\w{3,})\s*[=:][^=\n][^\n]{0,40}\b` + name + `\b`)
	for _, f := range s.files {
		at := strings.Index(f.Text, variable)
		if at < 0 {
			continue
		}
		const near = 30_000
		text, names := f.Text[max(0, at-200):min(len(f.Text), at+near)], name
		if match := given.FindStringSubmatch(text); match != nil {
			names += "|" + match[1]
		}
		filled := strings.NewReplacer("NAME", `\b(?:`+names+`)\b`, "WORD", `['"][\w.:-]{1,30}['"]`).Replace(strings.Join(comparisons, "|"))
		for _, match := range regexp.MustCompile(filled).FindAllStringSubmatch(text, 8) {
			for _, word := range comparedWord.FindAllString(strings.Join(match[1:], " "), -1) {
				if !slices.Contains(values, word) && !slices.Contains(turnsOff, word) {
					values = append(values, word)
				}
			}
		}
	}
	return values
}
