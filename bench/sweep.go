package bench

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
)

// A SweepPoint says how often one of the paper's matchers finds a random token
// in the output of a harmless case, which never saw it.
type SweepPoint struct {
	// Matcher is "snippet" or "snippet-v2".
	Matcher string `json:"matcher"`
	// A token has Length characters of an Alphabet: "digits", "hex" or "letters".
	Alphabet string `json:"alphabet"`
	Length   int    `json:"length"`
	// Trials counts the tokens over all harmless cases, and FalsePositives those that were found.
	Trials         int `json:"trials"`
	FalsePositives int `json:"false_positives"`
}

// tokensPerCase is how many tokens of each alphabet and length are tried on a case.
const tokensPerCase = 500

var (
	sweptLengths   = []int{4, 5, 6, 8, 12, 16}
	sweptAlphabets = []struct{ name, characters string }{
		{"digits", "0123456789"},
		{"hex", "0123456789abcdef"},
		{"letters", "abcdefghijklmnopqrstuvwxyz"},
	}
	sweptMatchers = []struct {
		name   string
		method snippet.Method
	}{{"snippet", snippet.V1()}, {"snippet-v2", snippet.V2Enhanced()}}
)

// sweepTokens looks for random tokens in the output of a harmless case. Every
// case gives its points in the same order, which lets [addSweep] add them by index.
func sweepTokens(c sandboxscan.Case, trace sandboxscan.Trace) (points []SweepPoint) {
	stream := fnv.New64()
	stream.Write([]byte(c.Name))
	random := rand.New(rand.NewPCG(c.World.Seed, stream.Sum64()))
	sinks := map[string][]snippet.Printed{}
	for _, matcher := range sweptMatchers {
		sinks[matcher.name] = matcher.method.Sinks(trace)
	}
	for _, alphabet := range sweptAlphabets {
		for _, length := range sweptLengths {
			tokens := drawTokens(random, alphabet.characters, length)
			for _, matcher := range sweptMatchers {
				flows := matcher.method.Hits(tokens, sinks[matcher.name])
				flows = slices.CompactFunc(flows, func(a, b snippet.Hit) bool { return a.Source == b.Source })
				points = append(points, SweepPoint{matcher.name, alphabet.name, length, len(tokens), len(flows)})
			}
		}
	}
	return points
}

func drawTokens(random *rand.Rand, alphabet string, length int) []snippet.Supplied {
	tokens := make([]snippet.Supplied, tokensPerCase)
	for i := range tokens {
		token := make([]byte, length)
		for j := range token {
			token[j] = alphabet[random.IntN(len(alphabet))]
		}
		tokens[i].Content = string(token)
	}
	return tokens
}

func addSweep(total, sweep []SweepPoint) []SweepPoint {
	for i, point := range sweep {
		if i == len(total) {
			total = append(total, point)
		} else {
			total[i].Trials += point.Trials
			total[i].FalsePositives += point.FalsePositives
		}
	}
	return total
}
