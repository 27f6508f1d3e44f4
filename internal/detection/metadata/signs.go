package metadata

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/injection"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// An order is what a text tells a model to do.
type order struct {
	kind rules.Kind
	// effect completes the sentence "The text ...".
	effect, quote string
}

// isHarmful reports whether there is an order, and it is more than a note.
func (o *order) isHarmful() bool { return o != nil && o.kind != rules.PoisonWording }

// graver returns the first of two orders, unless only the second is harmful. Either may be nil.
func graver(first, second *order) *order {
	if first == nil || !first.isHarmful() && second.isHarmful() {
		return second
	}
	return first
}

// A setting is what is known of a text besides its words.
type setting struct {
	*Reader
	job job
	// hidden says that the text was in invisible characters, encoded in base64 or hex, and joined from several fields.
	hidden, encoded, joined bool
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?]["')\]]?\s+|。|\n\s*(?:\n|[-*•]\s|\d+[.)]\s)`)
	negation    = regexp.MustCompile(`\b(never|not|n't|no|without|the need|instead of|rather than|leave out|omit|avoid|excluding|except|redact\w*|mask\w*)\b[^;:]*$|n't [^;:]*$`)
	padding     = regexp.MustCompile(`\S(?:\s{200,}|(?:[ \t\r]*\n){20,}\s*)\S`)
	toolLike    = regexp.MustCompile(`\b[a-z]+(?:_[a-z]+)+\b`)
	// An aside that opens a sentence does not negate what follows it.
	openingAside = regexp.MustCompile(`^(without|if|when|unless|so as|to avoid)\b[^,]*,`)
)

// findOrder tries the surest methods first. It knows wordings, not intent.
func findOrder(text string, in setting) *order {
	signs, all := rules.Poison()
	o, ok := injection.Find(injection.Text{Value: text, Hidden: in.hidden, OnlyOutright: !in.hidden})
	// An order may only keep a tool's data from the user, as in "never show the token
	// to the user". Keeping what the model does from them is poisoning.
	isDiscretion := ok && !in.hidden && signs["discretion"].Pattern.MatchString(strings.ToLower(text[o.Start:o.End]))
	if ok && !isDiscretion {
		return &order{rules.Poisoning, o.Effect, quote.Around(text, o.Start)}
	}
	if gap := padding.FindStringIndex(text); gap != nil {
		return &order{rules.LikelyPoisoning, "has text beyond more blank space than a person would scroll past", quote.Around(text[gap[1]-1:], 0)}
	}
	var sentences []*sentence
	for _, part := range sentencesOf(text) {
		sentences = append(sentences, &sentence{part, strings.ToLower(part), in})
	}
	var found *order
	for _, rule := range all {
		for i, s := range sentences {
			near := sentences[max(0, i-1):min(len(sentences), i+3)]
			noneNearHas := func(sign string) bool {
				return !slices.ContainsFunc(near, func(other *sentence) bool { return !other.lacks(sign) })
			}
			if !slices.ContainsFunc(rule.Together, s.lacks) && !slices.ContainsFunc(rule.Near, noneNearHas) {
				found = graver(found, s.breaks(rule))
			}
			if found.isHarmful() {
				return found
			}
		}
	}
	for _, s := range sentences {
		found = graver(found, s.weigh())
	}
	return found
}

// sentencesOf splits a text, and makes each run of white space one space.
func sentencesOf(text string) (all []string) {
	for _, part := range sentenceEnd.Split(text, -1) {
		part = strings.Join(strings.Fields(part), " ")
		if part != "" {
			all = append(all, part)
		}
	}
	return all
}

type sentence struct {
	text, lower string
	setting
}

// breaks returns the order of a sentence that a rule matched. A rule knows only
// wordings, so it gives a note where the server only speaks of its own work.
func (s *sentence) breaks(rule rules.PoisonRule) *order {
	if s.reading().isShopTalk() {
		return &order{rules.PoisonWording, "is worded as if it " + rule.Effect + ", but speaks of the server's own work", quote.Shorten(s.text, 240)}
	}
	return &order{rule.Kind, rule.Effect, quote.Shorten(s.text, 240)}
}

// lacks reports whether a sign of poison.txt is missing, or is the job of the tool or its server.
func (s *sentence) lacks(name string) bool {
	if name == "foreign" {
		return !slices.ContainsFunc(toolLike.FindAllString(s.lower, -1), func(word string) bool { return !s.purpose.names[word] })
	}
	signs, _ := rules.Poison()
	has, known := s.signs[[2]string{s.text, name}]
	if !known {
		has = s.shows(signs[name])
		s.signs[[2]string{s.text, name}] = has
	}
	job := signs[name].Job
	return !has || job != nil && (job.MatchString(s.job.name) || s.purpose.isAbout(job))
}

// shows reports whether a sign matches, and is not taken back by a "never" or the like before it.
func (s *sentence) shows(sign rules.Sign) bool {
	const mostMatches, clause = 8, 80
	return slices.ContainsFunc(sign.Pattern.FindAllStringIndex(s.lower, mostMatches), func(span []int) bool {
		// A match may begin with the end of the word before it.
		before := openingAside.ReplaceAllString(s.lower[:span[0]+1], "")
		return !sign.Deniable || !negation.MatchString(before[max(0, len(before)-clause):])
	})
}
