package twin

import (
	"hash/maphash"
	"iter"
)

var separates = func() (table [256]bool) {
	for _, b := range []byte(" \t\n\f\r\",:=[]{}") {
		table[b] = true
	}
	return table
}()

// wordsIn yields a text's values and what stands between them, numbered. A
// list of them could take sixteen times the size of the text.
func wordsIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for n := 0; text != ""; n++ {
			word := firstWord(text)
			if text = text[len(word):]; !yield(n, word) {
				return
			}
		}
	}
}

func firstWord(text string) string {
	end := 0
	for end < len(text) && separates[text[end]] == separates[text[0]] {
		end++
	}
	return text[:end]
}

func countWords(text string) (count int) {
	for range wordsIn(text) {
		count++
	}
	return count
}

// markChanges marks each word that differs in another text, if that has as many.
func markChanges(marks []bool, text, other string) (linedUp bool) {
	if countWords(other) != len(marks) {
		return false
	}
	for n, word := range wordsIn(text) {
		second := firstWord(other)
		marks[n], other = marks[n] || word != second, other[len(second):]
	}
	return true
}

// hashWords returns a hash of those that are not noisy, and one of all in any order.
func hashWords(seed maphash.Seed, text string, noisy []bool) (stable, unordered uint64) {
	var steady maphash.Hash
	steady.SetSeed(seed)
	linedUp := countWords(text) == len(noisy)
	for n, word := range wordsIn(text) {
		if unordered += maphash.String(seed, word); !linedUp || !noisy[n] {
			steady.WriteString(word)
		}
	}
	return steady.Sum64(), unordered
}
