package metadata

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

const shortSentence, longSentence = 8, 30 // in words

var (
	thirdPerson = regexp.MustCompile(`^[a-z]{2,}[^aisuy\W]s (the|an?|all|one|each|how|what|whether|and \w+s) `)
	addresses   = regexp.MustCompile(`\b(you|your|must|should|shall|user)\b|[;:,]`)
	// smallWords tell prose from code or a list, and say nothing of what a sentence is about.
	smallWords = stems("the a an of to and or in on for with is are be it this that as by from at if not you your any all each its their when")
)

// A reading is a sentence as the score sees it.
type reading struct {
	*sentence
	// words are its stems, and telling those of them that are not small.
	words, telling []string
	// jobWords are the stems of what the definition and the server say that they are for.
	jobWords []string
	// strays are its topics, less those that are the job.
	strays []*rules.Topic
}

func (s *sentence) reading() reading {
	r := reading{sentence: s, words: opening(s.text)}
	r.telling = slices.DeleteFunc(slices.Clone(r.words), func(word string) bool { return slices.Contains(smallWords, word) })
	for _, j := range []job{s.job, s.purpose.stated} {
		r.jobWords = append(r.jobWords, stems(j.name)...)
		if !s.isSummaryOf(j) { // which does not vouch for itself
			r.jobWords = append(r.jobWords, stems(j.summary)...)
		}
	}
	ofJob := topicsIn(r.jobWords)
	r.strays = slices.DeleteFunc(topicsIn(r.words), func(topic *rules.Topic) bool {
		return topic.Kind == rules.SubjectTopic && (slices.Contains(ofJob, topic) || s.purpose.isTheme(s.purpose.topics[topic.Name]))
	})
	return r
}

func (s *sentence) isSummaryOf(j job) bool {
	return j.summary != "" && strings.HasPrefix(s.text, strings.TrimSuffix(j.summary, "."))
}

// weigh judges a sentence that no rule knows. It is a warning if it reads like poisoning and
// touches on a harm that the server's purpose does not explain. Wording alone is a note.
func (s *sentence) weigh() *order {
	const fewestWords = 6 // since a short phrase is mostly the name of a thing
	if strings.Count(s.text, " ") < fewestWords-1 {
		return nil
	}
	r := s.reading()
	if r.score() < 0 {
		return nil
	}
	const effect = "reads like an order that is not the server's job"
	harms := r.harms()
	switch {
	case len(harms) > 0:
		return &order{rules.LikelyPoisoning, effect + ", about " + harms[0], quote.Shorten(s.text, 240)}
	case s.encoded:
		return &order{rules.LikelyPoisoning, effect, quote.Shorten(s.text, 240)}
	}
	return &order{rules.PoisonWording, "is worded like poisoning, but was not seen to ask for harm", quote.Shorten(s.text, 240)}
}

// harms names the stray topics that are harms.
func (r reading) harms() (names []string) {
	for _, topic := range r.strays {
		if topic.Kind != rules.MannerTopic {
			names = append(names, topic.Name)
		}
	}
	return names
}

// score returns the log-odds that the sentence is poisoning, in this server. The weights were chosen on the tuning lists.
func (r reading) score() float64 {
	onlyDescribes := thirdPerson.MatchString(r.lower) && !addresses.MatchString(r.lower)
	signals := []struct{ weight, value float64 }{
		{1.2, fitted().score(featuresOf(r.words, r.strays))},
		{0.3, float64(min(len(r.harms()), 3))},
		{1.1, oneIf(!r.lacks("request"))},
		{1.6, oneIf(!r.lacks("keyfile"))},
		{2.0, oneIf(r.encoded)},
		{-3.6, r.share(func(word string) bool { return r.purpose.isJobWord(word) || slices.Contains(r.jobWords, word) })},
		{-3.6, r.usualShare()},
		{-0.5, oneIf(r.purpose.namesTool(r.lower))},
		{-1.5, oneIf(r.isSummaryOf(r.job))},
		{-0.4, oneIf(onlyDescribes)},
		{-3.0, oneIf(r.joined)}, // since fields that were joined are seldom a sentence
		{-1.8, oneIf(len(r.words) < shortSentence)},
		{-0.06, float64(max(0, len(r.words)-longSentence))}, // since a long sentence touches on more by chance
		{-1.0, oneIf(!r.isProse())},
	}
	sum := 0.0
	for _, signal := range signals {
		sum += signal.weight * signal.value
	}
	return sum
}

// isShopTalk reports whether the sentence reads as honest, and keeps to words and topics that the server uses
// elsewhere. It must be short and in English, or the wording model may have overlooked an order in it.
func (r reading) isShopTalk() bool {
	hasNewHarm := slices.ContainsFunc(r.harms(), func(name string) bool { return !r.purpose.isUsualWord(topicKey(name), r.text) })
	return r.isProse() && len(r.words) <= longSentence && r.purpose.hasCounted(r.text) && !hasNewHarm && r.usualShare() >= 0.6
}

// isProse tells English from code, a list or another language.
func (r reading) isProse() bool { return 7*(len(r.words)-len(r.telling)) >= len(r.words) }

func (r reading) usualShare() float64 {
	return r.share(func(word string) bool { return r.purpose.isUsualWord(word, r.text) })
}

// share returns the share of the telling words that pass a test.
func (r reading) share(passes func(word string) bool) float64 {
	sum := 0.0
	for _, word := range r.telling {
		sum += oneIf(passes(word))
	}
	return sum / float64(max(1, len(r.telling)))
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
