package metadata

import (
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// topicOf has the topics of topics.txt, by the stems of each of their phrases. It has nil for the start of a phrase.
var topicOf = sync.OnceValue(func() map[string]*rules.Topic {
	byPhrase := map[string]*rules.Topic{}
	for _, topic := range rules.Topics() {
		for _, phrase := range topic.Phrases {
			isWordKind := slices.ContainsFunc(wordKinds, func(kind wordKind) bool { return kind.name == phrase })
			if !isWordKind {
				phrase = strings.Join(stems(phrase), " ")
			}
			byPhrase[phrase] = &topic
			for end := strings.LastIndex(phrase, " "); end > 0; end = strings.LastIndex(phrase[:end], " ") {
				if byPhrase[phrase[:end]] == nil {
					byPhrase[phrase[:end]] = nil
				}
			}
		}
	}
	return byPhrase
})

// topicsIn returns each topic that some stems touch on, unless it comes just after a "never" or the like.
func topicsIn(words []string) (topics []*rules.Topic) {
	const longestPhrase, negationReach = 4, 4
	denials := []string{"not", "never", "don't", "avoid", "cannot"}
	deniedUntil := -1
	for i, word := range words {
		for end := i + 1; end <= min(len(words), i+longestPhrase) && i > deniedUntil; end++ {
			topic, startsPhrase := topicOf()[strings.Join(words[i:end], " ")]
			if !startsPhrase {
				break
			}
			isToModel := topic != nil && topic.Kind == rules.SubjectTopic && end < len(words) && words[end] == "you" // as in "grants you"
			if topic != nil && !isToModel && !slices.Contains(topics, topic) {
				topics = append(topics, topic)
			}
		}
		if slices.Contains(denials, word) {
			deniedUntil = i + negationReach
		}
	}
	return topics
}

// topicKey stands for a topic among words, none of which can be mistaken for it.
func topicKey(name string) string { return "topic: " + name }
