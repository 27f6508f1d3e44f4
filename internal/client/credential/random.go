package credential

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const minRandom = 16

var (
	// The group leaves out the NAME= or Name: before a value.
	wordAfterName = regexp.MustCompile(`(?:-{0,2}(?:[A-Z][A-Z_]*|[A-Za-z][a-z]*(?:[_.-][A-Za-z][a-z]*|[A-Z][a-z]{2,})*)[=:]){0,2}([^\s"']+)`)
	tokenRun      = regexp.MustCompile(`([\w+.~-]{16,}=*)`)
	notToken      = regexp.MustCompile(`(://(?:[^/\s]*@)?[\w.-]+|sha\d+[:-]\w+)`)
	urlUser       = regexp.MustCompile(`://([^/:@\s]+)[^/\s]*@`)
)

// randomRuns finds what looks drawn at random, outside paths, hosts and digests.
func randomRuns(text string) (spans []span) {
	startsAsPath := isPath(text)
	for _, w := range groups(wordAfterName, text) {
		switch word := w.of(text); {
		case len(word) < minRandom, isPath(word), startsAsPath && strings.ContainsAny(word, `/\`), strings.HasPrefix(word, "//") && strings.HasSuffix(text[:w.start], "file:"):
		case !strings.Contains(text[max(w.start-1, 0):w.end], "://") && !strings.Contains(word, "sha256:") && isWholeToken(word):
			spans = append(spans, w)
		default:
			start := max(w.start-1, 0) // with the colon of a URL's scheme
			spans = append(spans, shifted(randomParts(text[start:w.end]), start)...)
		}
	}
	return spans
}

func isWholeToken(word string) bool {
	return isJumbled(word) && !strings.ContainsAny(word, ",;") || base64Text.MatchString(word) && !isWordy(word) && word != strings.ToLower(word)
}

func randomParts(word string) []span {
	masked := notToken.ReplaceAllStringFunc(word, func(kept string) string { return strings.Repeat(" ", len(kept)) })
	return slices.DeleteFunc(append(groups(tokenRun, masked), groups(urlUser, word)...), func(s span) bool { return !looksRandom(s.of(word)) })
}

var unbroken = regexp.MustCompile(`[A-Za-z0-9]{16,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`)

func looksRandom(run string) bool {
	const longestName = 32 // in one case and without a break
	return isJumbled(run) || slices.ContainsFunc(unbroken.FindAllString(run, -1), func(part string) bool {
		return !isWordy(part) || len(part) >= longestName && (part == strings.ToLower(part) || part == strings.ToUpper(part))
	})
}

// As in k8s-prod-eu1-v2.
var shortParts = regexp.MustCompile(`^[a-z0-9]{1,7}(?:[_.-][a-z0-9]{1,7}){2,}$`)

// isJumbled reports whether kinds of character take turns as they do in a
// random token, at one place in two, and not as in a name or a version.
func isJumbled(text string) bool {
	const long = 28 // from which even pronounceable stretches are chance
	if shortParts.MatchString(text) {
		return false
	}
	turns := 0
	for i := 1; i < len(text); i++ {
		if isTurn(rune(text[max(i-2, 0)]), rune(text[i-1]), rune(text[i])) {
			turns++
		}
	}
	return len(text) >= minRandom && 4*turns >= len(text) && (!isWordy(text) || len(text) >= long && 3*turns >= len(text))
}

func isTurn(earlier, previous, r rune) bool {
	return unicode.IsLower(previous) && unicode.IsUpper(r) ||
		unicode.IsUpper(earlier) && unicode.IsUpper(previous) && unicode.IsLower(r) ||
		unicode.IsLetter(previous) && unicode.IsDigit(r) || unicode.IsDigit(previous) && unicode.IsLetter(r) ||
		strings.ContainsRune("!@#$%^&+", r)
}

var (
	letters         = regexp.MustCompile(`[A-Z]?[a-z]{2,}|[A-Z]{3,}`)
	unpronounceable = regexp.MustCompile(`(?i)^[^aeiouy]*$|[^aeiouy]{5}|q[^ul]|[jvxz][^aeiouycpt]`)
)

// isWordy reports whether most of a text is words that could be spoken.
func isWordy(text string) bool {
	spoken := strings.Count(text, "/")
	for _, word := range letters.FindAllString(text, -1) {
		if len(word) >= 3 && len(word) <= 20 && !unpronounceable.MatchString(word) {
			spoken += len(word)
		}
	}
	return 3*spoken >= 2*len(text)
}
