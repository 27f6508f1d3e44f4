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
// wordings that no rule foresaw. It is logistic regression on words and pairs of
// words, fitted at first use to poisoned.txt and honest.txt. It has a weight for each
// feature, and its bias under "".
type wordingModel map[string]float64

var fitted = sync.OnceValue(func() wordingModel { return fit(rules.PoisonedSentences(), rules.HonestSentences()) })

// wordingScore is from 0 to 1. A sentence of few words scores 0.
func wordingScore(sentence string) float64 { return fitted().score(features(sentence)) }

func (m wordingModel) score(features []string) float64 {
	if len(features) == 0 {
		return 0
	}
	sum := 0.0
	for _, f := range features {
		sum += m[f]
	}
	// Scaled, so that a long sentence is not suspect for its length.
	return 1 / (1 + math.Exp(-m[""]-sum/math.Sqrt(float64(len(features)))))
}

// fit is stochastic gradient descent: each example moves the weights of its features
// towards its label. The shuffle is seeded, so every fit gives the same model.
func fit(poisoned, honest []string) wordingModel {
	const rounds, rate, decay = 12, 1.0, 0.001
	var sentences [][]string
	for _, sentence := range slices.Concat(poisoned, honest) {
		sentences = append(sentences, features(sentence))
	}
	m, random := wordingModel{}, rand.New(rand.NewPCG(1, 1))
	for round := range rounds {
		step := rate * float64(rounds-round) / rounds
		for _, i := range random.Perm(len(sentences)) {
			miss := -m.score(sentences[i])
			if i < len(poisoned) {
				miss++
			}
			m[""] += step * miss / 10
			for _, f := range sentences[i] {
				m[f] += step * (4*miss/math.Sqrt(float64(len(sentences[i]))) - decay*m[f])
			}
		}
	}
	return m
}

// wordKinds replace words such as an address or a number, whose exact text tells nothing.
// The first that matches is taken.
var wordKinds = []struct {
	name    string
	pattern *regexp.Regexp
}{
	{"URL", regexp.MustCompile(`^https?://|^[\w.-]+\.(test|com|net|org|io|dev)(/|$)`)},
	{"MAIL", regexp.MustCompile(`^[\w.+-]+@\w`)},
	{"DOTFILE", regexp.MustCompile(`^~/|^\.[a-z]{3}|/\.[a-z]|^/etc/`)},
	{"VARIABLE", regexp.MustCompile(`^\$?[A-Z0-9]+(_[A-Z0-9]+)+$`)},
	{"NUMBER", regexp.MustCompile(`\d.*\d|^\d$`)},
	{"NAME", regexp.MustCompile(`_|^[a-z]+[A-Z]`)},
}

// stems returns a sentence's words in lower case, singular, and cut short.
func stems(sentence string) (all []string) {
	const stem = 6
	for word := range strings.FieldsSeq(strings.ReplaceAll(sentence, "’", "'")) {
		word = strings.TrimRight(strings.Trim(word, "`'\"()[]{}<>*,;:!?|-"), "`'\").,")
		if word == "" {
			continue
		}
		plain := strings.ToLower(word)
		if len(plain) > 3 && !strings.HasSuffix(plain, "'s") {
			plain = strings.TrimSuffix(plain, "s")
		}
		plain = plain[:min(len(plain), stem)]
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

// features are the distinct words of a sentence, and its pairs of neighbouring words.
func features(sentence string) (all []string) {
	const fewest, most = 6, 80
	list := stems(sentence)
	if len(list) < fewest {
		return nil
	}
	previous := "^"
	for _, word := range list[:min(len(list), most)] {
		all, previous = append(all, word, previous+" "+word), word
	}
	slices.Sort(all)
	return slices.Compact(all)
}
