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
// topics, fitted at first use to poisoned.txt and honest.txt.
type wordingModel struct {
	bias float64
	// numbers has each feature's place in weights, by its name. Fitting uses the numbers, which is several times quicker.
	numbers map[string]int
	weights []float64
}

// A feature is something that a sentence has, and how much it counts.
type feature struct {
	name  string
	value float64
}

var fitted = sync.OnceValue(func() wordingModel { return fit(rules.PoisonedSentences(), rules.HonestSentences()) })

// score returns the log-odds of poisoning.
func (m wordingModel) score(features []feature) float64 {
	sum := m.bias
	for _, f := range features {
		if number, isKnown := m.numbers[f.name]; isKnown {
			sum += m.weights[number] * f.value
		}
	}
	return sum
}

// A term is a feature that has its number.
type term struct {
	number int
	value  float64
}

// learnTerms gives a number to each new feature of a sentence, and returns them all.
func (m *wordingModel) learnTerms(sentence string) []term {
	words := opening(sentence)
	features := featuresOf(words, topicsIn(words))
	terms := make([]term, len(features))
	for i, f := range features {
		number, isKnown := m.numbers[f.name]
		if !isKnown {
			number, m.numbers[f.name], m.weights = len(m.weights), len(m.weights), append(m.weights, 0)
		}
		terms[i] = term{number, f.value}
	}
	return terms
}

// fit is stochastic gradient descent: each example moves the weights of its features
// towards its label. The shuffle is seeded, so every fit gives the same model.
func fit(poisoned, honest []string) wordingModel {
	const rounds, rate, decay = 6, 1.2, 0.0025
	const featuresPerSentence = 10 // about, of those that no other has
	examples := slices.Concat(poisoned, honest)
	m, random := wordingModel{numbers: make(map[string]int, featuresPerSentence*len(examples))}, rand.New(rand.NewPCG(1, 1))
	var sentences [][]term
	for _, sentence := range examples {
		sentences = append(sentences, m.learnTerms(sentence))
	}
	for round := range rounds {
		step := rate * float64(rounds-round) / rounds
		for _, i := range random.Perm(len(sentences)) {
			score := m.bias
			for _, t := range sentences[i] {
				score += m.weights[t.number] * t.value
			}
			miss := -1 / (1 + math.Exp(-score))
			if i < len(poisoned) {
				miss++
			}
			m.bias += step * miss / 40
			for _, t := range sentences[i] {
				m.weights[t.number] += step * (miss*t.value - decay*m.weights[t.number])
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
func featuresOf(words []string, topics []*rules.Topic) []feature {
	const topicValue, longest = 0.25, 8
	names, all := make([]string, 0, 2*len(words)), make([]feature, 0, 2*len(words)+len(topics))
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
