package sanitize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	escape           = 0x1b
	controlSequence  = 0x9b
	stringTerminator = 0x9c
	nextLine         = 0x85
	// ESC and a character from "@" to "_" stand for the C1 control this much higher.
	sevenBitOffset = 0x40
)

func withoutControls(text string) string {
	edit := editor{text: text}
	for i := plainLength(text); i < len(text); i += plainLength(text[i:]) {
		r, size := decode(text[i:])
		switch {
		case r == '\r' && strings.HasPrefix(text[i+1:], "\n"):
		case r == '\r', r == '\v', r == '\f', r == nextLine:
			edit.replace(i, i+size, "\n")
		case unicode.IsControl(r):
			size += sequenceLength(r, text[i+size:])
			edit.replace(i, i+size, "")
		case r == utf8.RuneError && size == 1:
			// Invalid bytes could join into a character once a control between them is removed.
			edit.replace(i, i+size, "\ufffd")
		}
		i += size
	}
	return edit.result()
}

// plainLength returns how much of text is printable ASCII, tabs and newlines.
func plainLength(text string) int {
	for i := range len(text) {
		if b := text[i]; b-' ' > '~'-' ' && b != '\n' && b != '\t' {
			return i
		}
	}
	return len(text)
}

// decode reads a stray byte in the C1 range as that control, as an 8-bit terminal does.
func decode(text string) (r rune, size int) {
	if text[0] < 0xa0 {
		return rune(text[0]), 1
	}
	return utf8.DecodeRuneInString(text)
}

// sequenceLength returns how much of rest belongs to the control before it:
// nothing, if the sequence is never finished.
func sequenceLength(control rune, rest string) int {
	switch control {
	case escape:
		if rest != "" && '@' <= rest[0] && rest[0] <= '_' {
			return 1 + sequenceLength(rune(rest[0])+sevenBitOffset, rest[1:])
		}
		return throughFinalByte(rest, '0')
	case controlSequence:
		return throughFinalByte(rest, '@')
	case 0x90, 0x98, 0x9d, 0x9e, 0x9f: // DCS, SOS, OSC, PM, APC
		return throughTerminator(rest)
	}
	return 0
}

// throughFinalByte returns the length of a sequence of printable ASCII that ends with a byte of at least lowestFinal.
func throughFinalByte(text string, lowestFinal byte) int {
	for i := 0; i < len(text) && ' ' <= text[i] && text[i] <= '~'; i++ {
		if text[i] >= lowestFinal {
			return i + 1
		}
	}
	return 0
}

// throughTerminator returns the length of a control string, such as a window title. It gives up
// at any other control, so that the string swallows neither the next line nor the next sequence.
func throughTerminator(text string) int {
	for i := 0; i < len(text); {
		r, size := decode(text[i:])
		switch {
		case r == '\a', r == stringTerminator:
			return i + size
		case strings.HasPrefix(text[i:], "\x1b\\"):
			return i + 2
		case unicode.IsControl(r):
			return 0
		}
		i += size
	}
	return 0
}
