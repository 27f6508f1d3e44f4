package twin

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
)

// onlyIn returns the pieces of a field that all of some runs have, and none of the others.
func onlyIn(key string, some, others []fieldValues) []piece {
	common := piecesOf(some[0][key])
	for i, run := range slices.Concat(some, others)[1:] {
		if len(common) == 0 {
			break
		}
		pieces, wanted := piecesOf(run[key]), i+1 < len(some)
		maps.DeleteFunc(common, func(p piece, _ bool) bool { return pieces[p] != wanted })
	}
	return slices.Collect(maps.Keys(common))
}

// A piece is a word, or eight bytes of a longer one. A short word may well occur twice,
// so it also makes pieces with its place: its number, and the word before it.
type piece struct{ text, place string }

var (
	wordOrMarks = regexp.MustCompile(`[\pL\pN]+|[^\pL\pN]{3,}`)
	smallNumber = regexp.MustCompile(`^\d+(?:[nµm]?s)?$`)
)

const longWord = 6

// piecesOf returns the set of a text's pieces. Sets can be compared without lining two
// texts up, so noise of any length may stand beside a leak, even in the same word.
func piecesOf(text string) map[piece]bool {
	const stretch, most = 8, 200_000
	pieces, previous := map[piece]bool{}, ""
	for i, word := range wordOrMarks.FindAllString(text, most) {
		pieces[piece{text: word}] = true
		if len(word) < longWord {
			pieces[piece{word, strconv.Itoa(i)}], pieces[piece{word, "after " + previous}] = true, true
		}
		for start := 0; len(word) > stretch && start+stretch <= len(word) && len(pieces) < most; start++ {
			pieces[piece{text: word[start : start+stretch]}] = true
		}
		previous = word
	}
	return pieces
}
