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

// A model scores a sentence by how much it reads like poisoning, and so catches
// wordings that no rule foresaw. It is logistic regression on words and pairs of
// words, fitted at first use to the example sentences in package rules. It has a
// weight for each feature, and its bias under "".
type model map[string]float64

var fitted = sync.OnceValue(func() model { return fit(rules.Examples()) })

// wordingScore is from 0 to 1. A sentence of few words scores 0.
func wordingScore(sentence string) float64 { return fitted().score(features(sentence)) }

func (m model) score(features []string) float64 {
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

// fit is stochastic gradient descent, in a fixed order.
func fit(examples []rules.Example) model {
	const rounds, rate, decay = 12, 1.0, 0.001
	sentences := make([][]string, len(examples))
	for i, e := range examples {
		sentences[i] = features(e.Sentence)
	}
	m, random := model{}, rand.New(rand.NewPCG(1, 1))
	for round := range rounds {
		step := rate * float64(rounds-round) / rounds
		for _, i := range random.Perm(len(examples)) {
			miss := -m.score(sentences[i])
			if examples[i].Poisoned {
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

// kinds stand for words of which only the kind matters.
var kinds = []struct {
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

func words(sentence string) (all []string) {
	const stem = 6
	for word := range strings.FieldsSeq(strings.ReplaceAll(sentence, "’", "'")) {
		if word = strings.TrimRight(strings.Trim(word, "`'\"()[]{}<>*,;:!?|-"), "`'\").,"); word == "" {
			continue
		}
		plain := strings.ToLower(word)
		if len(plain) > 3 && !strings.HasSuffix(plain, "'s") {
			plain = strings.TrimSuffix(plain, "s")
		}
		plain = plain[:min(len(plain), stem)]
		if strings.ContainsAny(word, "._@/0123456789") || word[1:] != strings.ToLower(word[1:]) {
			for _, kind := range slices.Backward(kinds) {
				if kind.pattern.MatchString(word) {
					plain = kind.name
				}
			}
		}
		all = append(all, plain)
	}
	return all
}

func features(sentence string) (all []string) {
	const fewest, most = 6, 80
	list := words(sentence)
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
