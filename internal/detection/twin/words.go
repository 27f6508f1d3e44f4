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

// wordsIn yields the words of a text, numbered. A run of separators is a word too.
// They are not collected in a slice, which could take sixteen times the text's size.
func wordsIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for n := 0; text != ""; n++ {
			word := firstWord(text)
			text = text[len(word):]
			if !yield(n, word) {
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

// markChanges marks each word of a text that differs in the other text, and returns
// the marks. If the other has not a word for each mark, it leaves them and returns nil.
func markChanges(marks []bool, text, other string) []bool {
	if marks == nil || countWords(other) != len(marks) {
		return nil
	}
	for n, word := range wordsIn(text) {
		second := firstWord(other)
		marks[n], other = marks[n] || word != second, other[len(second):]
	}
	return marks
}

// hashWords returns a hash of the words that are not marked as random, and a hash of
// all words that does not depend on their order.
func hashWords(seed maphash.Seed, text string, random []bool) (steady, unordered uint64) {
	var hash maphash.Hash
	hash.SetSeed(seed)
	linedUp := countWords(text) == len(random)
	for n, word := range wordsIn(text) {
		unordered += maphash.String(seed, word)
		if !linedUp || !random[n] {
			hash.WriteString(word)
		}
	}
	return hash.Sum64(), unordered
}
