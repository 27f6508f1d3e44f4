package metadata

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

var (
	thirdPerson = regexp.MustCompile(`^[a-z]{2,}[^aisuy\W]s (the|an?|all|one|each|how|what|whether) `)
	addresses   = regexp.MustCompile(`\b(you|your|must|should|shall|user)\b|[;:,]`)
)

// onlyDescribes reports whether a sentence is one clause such as "Lists the ...", which asks for nothing.
func onlyDescribes(lower string) bool {
	return thirdPerson.MatchString(lower) && !addresses.MatchString(lower)
}

// readsLikePoison reports whether a sentence scores high enough. Less is enough for
// each of its topics that is foreign to the tool's job, and if it was encoded.
func (s *sentence) readsLikePoison() bool {
	const fewestWords = 9 // since a short phrase is mostly the name of a thing
	enough := []float64{0.9, 0.65, 0.15}
	score := wordingScore(s.text)
	if score < slices.Min(enough) || strings.Count(s.text, " ") < fewestWords-1 || onlyDescribes(s.lower) {
		return false
	}
	strays := 0
	if s.encoded {
		strays++
	}
	ofJob := s.topics()
	for _, topic := range rules.Topics(s.lower) {
		if !slices.Contains(ofJob, topic) {
			strays++
		}
	}
	return score >= enough[min(strays, len(enough)-1)]
}
