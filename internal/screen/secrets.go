package screen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/decode"
	"github.com/sandboxscan/sandboxscan/internal/shape"
)

// ShortestSecret is the fewest bytes by which a secret can be told from honest text.
const ShortestSecret = 6

// Secrets finds some secrets, and any private key. It is safe for concurrent use.
type Secrets struct {
	values []string
	finder decode.Finder
}

// NewSecrets ignores those that are too short.
func NewSecrets(values []string) *Secrets {
	s := &Secrets{}
	var shapes []shape.Shape
	for _, value := range values {
		// A host's name loses its capitals, and so may other text.
		for _, form := range []string{value, strings.ToLower(value), strings.ToUpper(value)} {
			if len(form) >= ShortestSecret && !slices.Contains(s.values, form) {
				s.values, shapes = append(s.values, form), append(shapes, shape.Of(form, false))
			}
		}
	}
	s.finder = decode.NewFinder(shapes...)
	return s
}

// privateKey wants a body after the armour, which honest text also mentions.
var privateKey = regexp.MustCompile(`(?s)BEGIN[ A-Z0-9]*PRIVATE ?KEY.{0,200}?[A-Za-z0-9+/]{40}|openssh-key-v1\x00|Private-Lines: \d+\s+[A-Za-z0-9+/]{40}|AGE-SECRET-KEY-1[A-Z0-9]{58}`)

func hasPrivateKey(data string) bool {
	for _, mark := range []string{"PRIVATE", "openssh-key", "Private-Lines", "AGE-SECRET"} {
		if strings.Contains(data, mark) {
			return privateKey.MatchString(data)
		}
	}
	return false
}

// A search is of one message.
type search struct {
	*Secrets
	tally *decode.Tally
	size  int
}

// in completes "The text holds ...", or is empty.
func (s search) in(view decode.View) string {
	switch {
	case hasPrivateKey(view.Data):
		return "a private key"
	case s.tally.Add(view, s.size), slices.ContainsFunc(s.values, func(value string) bool { return strings.Contains(view.Data, value) }):
		return "a granted secret"
	}
	return ""
}

// Mask returns a text for a log, or a note in its place if it holds a secret.
func (s *Secrets) Mask(text string) string { return (&Watch{Secrets: s}).Mask(text) }
