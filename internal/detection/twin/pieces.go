package twin

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// onlyIn returns the pieces of a field that all of some runs have, and none of the others.
func onlyIn(key string, some, others []fieldValues) []piece {
	const most = 200_000
	// For each piece that is left, this has the last run that it was seen in.
	common := map[piece]int{}
	for p := range piecesOf(some[0][key]) {
		common[p] = 0
		if len(common) == most {
			break
		}
	}
	all := slices.Concat(some, others)
	for i := 1; i < len(all) && len(common) > 0; i++ {
		for p := range piecesOf(all[i][key]) {
			if _, isLeft := common[p]; isLeft {
				common[p] = i
			}
		}
		wanted := i < len(some)
		maps.DeleteFunc(common, func(_ piece, seenIn int) bool { return (seenIn == i) != wanted })
	}
	return slices.Collect(maps.Keys(common))
}

// A piece is a word, or eight bytes of a longer one. A short word may well occur twice, so
// it also makes two pieces with its place: one with its number, from 1, and one with the word before it.
type piece struct {
	text, after string
	number      int
	isPlaced    bool
}

var smallNumber = regexp.MustCompile(`^\d+(?:[nµm]?s)?$`)

const longWord = 6

// piecesOf yields a text's pieces. Sets of them can be compared without lining two
// texts up, so noise of any length may stand beside a leak, even in the same word.
func piecesOf(text string) iter.Seq[piece] {
	const stretch = 8
	return func(yield func(piece) bool) {
		number, previous := 0, ""
		for word := range wordsAndMarks(text) {
			number++
			goesOn := yield(piece{text: word})
			if len(word) < longWord {
				goesOn = goesOn && yield(piece{text: word, number: number, isPlaced: true}) && yield(piece{text: word, after: previous, isPlaced: true})
			}
			for start := 0; goesOn && len(word) > stretch && start+stretch <= len(word); start++ {
				goesOn = yield(piece{text: word[start : start+stretch]})
			}
			if !goesOn {
				return
			}
			previous = word
		}
	}
}

// wordsAndMarks yields each run of letters and digits, and each run of three or more other characters.
func wordsAndMarks(text string) iter.Seq[string] {
	const fewestMarks = 3
	isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			first, _ := utf8.DecodeRuneInString(rest)
			isWord := isInWord(first)
			after := strings.TrimLeftFunc(rest, func(r rune) bool { return isInWord(r) == isWord })
			run := rest[:len(rest)-len(after)]
			if (isWord || utf8.RuneCountInString(run) >= fewestMarks) && !yield(run) {
				return
			}
			rest = after
		}
	}
}
