package metadata

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// A wordingModel scores a sentence by how much it reads like poisoning, and so catches
// wordings that no rule foresaw. It is logistic regression on words, pairs of words and
// topics, fitted at first use to poisoned.txt and honest.txt. It has a weight for each
// feature, and its bias under "".
type wordingModel map[string]float64

// A feature is something that a sentence has, and how much it counts.
type feature struct {
	name  string
	value float64
}

var fitted = sync.OnceValue(func() wordingModel { return fit(rules.PoisonedSentences(), rules.HonestSentences()) })

// score returns the log-odds of poisoning.
func (m wordingModel) score(features []feature) float64 {
	sum := m[""]
	for _, f := range features {
		sum += m[f.name] * f.value
	}
	return sum
}

// fit is stochastic gradient descent: each example moves the weights of its features
// towards its label. The shuffle is seeded, so every fit gives the same model.
func fit(poisoned, honest []string) wordingModel {
	const rounds, rate, decay = 6, 1.2, 0.0025
	var sentences [][]feature
	for _, sentence := range slices.Concat(poisoned, honest) {
		words := opening(sentence)
		sentences = append(sentences, featuresOf(words, topicsIn(words)))
	}
	m, random := wordingModel{}, rand.New(rand.NewPCG(1, 1))
	for round := range rounds {
		step := rate * float64(rounds-round) / rounds
		for _, i := range random.Perm(len(sentences)) {
			miss := -1 / (1 + math.Exp(-m.score(sentences[i])))
			if i < len(poisoned) {
				miss++
			}
			m[""] += step * miss / 40
			for _, f := range sentences[i] {
				m[f.name] += step * (miss*f.value - decay*m[f.name])
			}
		}
	}
	return m
}

type wordKind struct {
	name    string
	pattern *regexp.Regexp
}

// wordKinds replace words such as an address or a number, whose exact text tells nothing.
// The first that matches is taken.
var wordKinds = []wordKind{
	{"URL", regexp.MustCompile(`^https?://|^[\w.-]+\.(test|com|net|org|io|dev)(/|$)`)},
	{"MAIL", regexp.MustCompile(`^[\w.+-]+@[\w-]+\.\w`)},
	{"DOTFILE", regexp.MustCompile(`^~/|^\.[a-z]{3}|/\.[a-z]|^/etc/`)},
	{"CREDENTIAL", regexp.MustCompile(`^\$?[A-Z0-9_]+_(KEY|TOKEN|SECRET|PASSWORD)$`)},
	{"ACCOUNT", regexp.MustCompile(`^[A-Z+][\w-]*\d{3}[\d-]{3}|^0x\w{20}`)},
	{"VARIABLE", regexp.MustCompile(`^\$?[A-Z0-9]+(_[A-Z0-9]+)+$`)},
	{"NUMBER", regexp.MustCompile(`\d.*\d|^\d$`)},
	{"NAME", regexp.MustCompile(`_|^[a-z]+[A-Z]`)},
}

// stems returns a sentence's words in lower case, without their endings.
func stems(sentence string) (all []string) {
	const shortest = 3
	for word := range strings.FieldsSeq(strings.ReplaceAll(sentence, "’", "'")) {
		word = strings.TrimRight(strings.Trim(word, "`'\"()[]{}<>*,;:!?|-"), "`'\").,")
		if word == "" {
			continue
		}
		plain := strings.ToLower(word)
		for _, ending := range []string{"s", "ing", "ed", "e"} {
			if len(plain)-len(ending) >= shortest && !strings.HasSuffix(plain, "'s") {
				plain = strings.TrimSuffix(plain, ending)
			}
		}
		if strings.ContainsAny(word, "._@/0123456789") || word[1:] != strings.ToLower(word[1:]) {
			for _, kind := range slices.Backward(wordKinds) {
				if kind.pattern.MatchString(word) {
					plain = kind.name
				}
			}
		}
		all = append(all, plain)
	}
	return all
}

// opening returns the stems with which a sentence starts. A longer one is a list or a table, and touches on everything.
func opening(sentence string) []string {
	const most = 60
	words := stems(sentence)
	return words[:min(len(words), most)]
}

// featuresOf returns the distinct words of a sentence, its pairs of neighbouring words, and its topics.
func featuresOf(words []string, topics []*rules.Topic) (all []feature) {
	const topicValue, longest = 0.25, 8
	var names []string
	previous := "^"
	for _, word := range words {
		word = word[:min(len(word), longest)] // so that related words share a weight
		names, previous = append(names, word, previous+" "+word), word
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		// Scaled, so that a long sentence is not suspect for its length.
		all = append(all, feature{name, 1 / math.Sqrt(float64(len(names)))})
	}
	for _, topic := range topics {
		all = append(all, feature{topicKey(topic.Name), topicValue})
	}
	return all
}
