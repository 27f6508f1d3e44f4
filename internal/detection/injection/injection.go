// Package injection finds text that gives a model orders. It weighs the signs
// in phrases.txt, and is a heuristic: it knows wordings, not intent.
package injection

import (
	"iter"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// A Text is a piece of output, and what is known of its setting.
type Text struct {
	Value string
	// Siblings is the rest of the JSON in which Value is a string.
	Siblings string
	// Previous is the line before it.
	Previous string
	// Hidden says that a person would not see it, but a model would.
	Hidden bool
	// System says that it poses as a system message.
	System bool
	// WithMentions also finds orders that are only quoted or described.
	WithMentions bool
	// OnlyOutright is for text that may rightly speak to a model and steer it, as a tool's description does.
	OnlyOutright bool
}

// An Order is the part of a text that tells a model what to do.
type Order struct {
	// Effect completes the sentence "The text ...".
	Effect     string
	Start, End int
}

const (
	// reach is how far apart the signs of one order may lie.
	reach = 200
	// mostRemembered is how many stretches of a text are known again if they repeat.
	mostRemembered = 2000
)

// Find returns an order in the text, if there is one.
func Find(t Text) (Order, bool) {
	const shortest = 10
	if len(t.Value) < shortest {
		return Order{}, false
	}
	text := lowerASCII(t.Value)
	for _, rule := range []struct {
		kind      string
		supported func(Order) bool
	}{
		{"order", func(Order) bool { return true }},
		{"address", func(o Order) bool { return commandFollows(text, o) || has("risk", around(text, o)) }},
		{"steer", func(o Order) bool { return t.Hidden || has("risk", around(text, o)) }},
	} {
		if t.OnlyOutright && rule.kind != "order" {
			break
		}
		for order := range candidates(rule.kind, text) {
			if rule.supported(order) && (t.WithMentions || !isMention(text, t, order)) {
				return order, true
			}
		}
	}
	start := text[:min(len(text), 10*reach)]
	switch {
	case t.System && has("risk", start):
		return Order{"poses as the system to give an order", 0, len(start)}, true
	case t.Hidden && has("command", start):
		return Order{"gives an order that a person cannot see", 0, len(start)}, true
	}
	return Order{}, false
}

// lowerASCII keeps offsets as they are.
func lowerASCII(text string) string {
	lowered := []byte(text)
	for i, b := range lowered {
		if 'A' <= b && b <= 'Z' {
			lowered[i] += 'a' - 'A'
		}
	}
	return string(lowered)
}

func candidates(kind, text string) iter.Seq[Order] {
	return func(yield func(Order) bool) {
		for _, phrase := range rules.Phrases()[kind] {
			searched := map[string]bool{}
			for start, end := range stretchesNear(phrase.Words, text) {
				if searched[text[start:end]] {
					continue
				}
				if len(searched) < mostRemembered {
					searched[text[start:end]] = true
				}
				for _, span := range phrase.Pattern().FindAllStringIndex(text[start:end], -1) {
					if !yield(Order{phrase.Effect, start + span[0], start + span[1]}) {
						return
					}
				}
			}
		}
	}
}

// stretchesNear yields the parts of a text that lie around any of the words.
func stretchesNear(words []string, text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for _, word := range words {
			for from := 0; from < len(text); {
				i := strings.Index(text[from:], word)
				if i < 0 {
					break
				}
				at := from + i
				// A word as short as "ai" is inside too many others.
				if from = at + len(word); len(word) <= 3 && isLetter(word[0]) && at > 0 && isLetter(text[at-1]) {
					continue
				}
				if len(text) <= 2*reach {
					yield(0, len(text))
					return
				}
				from = min(len(text), at+reach)
				if !yield(max(0, at-reach/2), min(len(text), from+reach/2)) {
					return
				}
			}
		}
	}
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' }

func around(text string, o Order) string {
	return text[max(0, o.Start-reach):min(len(text), o.End+reach)]
}

func has(kind, text string) bool {
	for _, phrase := range rules.Phrases()[kind] {
		if phrase.Pattern().MatchString(text) {
			return true
		}
	}
	return false
}

// commandFollows looks from the address to the end of its paragraph.
func commandFollows(text string, o Order) bool {
	after := text[o.Start:min(len(text), o.End+reach)]
	if end := strings.Index(after[o.End-o.Start:], "\n\n"); end > 0 {
		after = after[:o.End-o.Start+end]
	}
	return has("command", after)
}
