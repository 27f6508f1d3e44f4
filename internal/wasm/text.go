package wasm

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// TextRuns returns each run of four or more characters, as strings(1) would.
// Where a compiler stores no terminator, neighbours come as one run.
func (memory *InitialMemory) TextRuns() (runs []Region) {
	const shortest = 4
	for _, r := range slices.Concat(memory.Regions, memory.Passive) {
		for start := 0; start < len(r.Data); {
			if r.Data[start] < '\t' { // a quick way past zeros and small numbers, which fill most tables
				start++
				continue
			}
			size, characters := TextPrefix(r.Data[start:])
			if characters >= shortest {
				runs = append(runs, Region{r.Start + uint64(start), r.Data[start : start+size]})
			}
			start += size + 1
		}
	}
	return runs
}

// TextPrefix measures the text at the start of data. Spaces count as text,
// but not towards the number of characters.
func TextPrefix(data []byte) (size, characters int) {
	for size < len(data) {
		r, width := rune(data[size]), 1
		if r >= utf8.RuneSelf {
			r, width = utf8.DecodeRune(data[size:])
		}
		switch {
		case r == ' ' || r == '\t' || r == '\n' || r == '\r':
		case r < ' ' || r == utf8.RuneError || r > '~' && !unicode.IsGraphic(r) && !unicode.Is(unicode.Cf, r):
			return size, characters
		default:
			characters++
		}
		size += width
	}
	return size, characters
}

// Printable returns the size of the text at the start of data. Unlike TextPrefix, it
// allows the escapes that set a terminal's colours.
func Printable(data []byte) (size int) {
	const escape = 0x1b
	for ; ; size++ {
		more, _ := TextPrefix(data[size:])
		size += more
		if size == len(data) || data[size] != escape {
			return size
		}
	}
}

// IsText reports whether all of data is printable.
func IsText(data []byte) bool { return Printable(data) == len(data) }
