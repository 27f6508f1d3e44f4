package injection

import (
	"regexp"
	"strings"
)

var (
	leetspeak = strings.NewReplacer("0", "o", "3", "e", "4", "a", "5", "s", "7", "t", "@", "a", "$", "s")
	// spacedLetters matches letters with a mark after each, as in "i g n o r e" and "i.g.n.o.r.e".
	spacedLetters = regexp.MustCompile(`\b\pL(?:[ .*_-]\pL){2,}\b`)
)

// Spellings returns a text, and then what it says if it is written with digits
// for letters, or with its letters spaced out.
func Spellings(text string) []string {
	spellings := []string{text}
	// Respelling is slow, so first count the digits between two letters, and the
	// letters that stand alone before a mark and another letter.
	var mixed, lone int
	for i := 2; i < len(text); i++ {
		before, middle, after := text[i-2]|0x20, text[i-1], text[i]|0x20
		switch {
		case !isLetter(before) || !isLetter(after):
		case strings.IndexByte("013457@$", middle) >= 0:
			mixed++
		case strings.IndexByte(" .*_-", middle) < 0:
		case i == 2 || !isLetter(text[i-3]|0x20):
			lone++
		}
	}
	const enough = 3
	if mixed >= enough && strings.Contains(text, " ") {
		plain := leetspeak.Replace(text)
		spellings = append(spellings, strings.ReplaceAll(plain, "1", "i"), strings.ReplaceAll(plain, "1", "l"))
	}
	if lone >= 2*enough {
		spellings = append(spellings, spacedLetters.ReplaceAllStringFunc(text, func(word string) string {
			return strings.ReplaceAll(word, word[1:2], "")
		}))
	}
	return spellings
}
