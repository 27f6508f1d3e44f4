// Package quote keeps a tool's text from acting on whatever shows it.
package quote

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// hidden reports whether a character controls a terminal, reorders text or shows as nothing.
func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return !unicode.IsGraphic(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Line returns text as one line, with hidden characters and bytes that are
// not UTF-8 written as in a Go string.
func Line(text string) string {
	var line strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if hidden(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(text[:size])
			line.WriteString(quoted[1 : len(quoted)-1])
		} else {
			line.WriteString(text[:size])
		}
		text = text[size:]
	}
	return line.String()
}

// Cut returns at most limit bytes of text, and splits no character.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:characterStart(text, limit)]
}

// Shorten is [Cut] with a mark where text was left out.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Cut(text, limit) + "…"
}

// Around returns a line's worth of text that shows the place at offset.
func Around(text string, offset int) string {
	const before, width = 40, 160
	if offset <= before || len(text) <= width {
		return Shorten(text, width)
	}
	return "…" + Shorten(text[characterStart(text, offset-before):], width)
}

func characterStart(text string, offset int) int {
	for i := offset; i >= 0 && i > offset-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) {
			return i
		}
	}
	return offset
}

// JSON returns a value as indented JSON. Unlike encoding/json, it escapes
// every hidden character, the one-character form of "ESC [" among them.
// It escapes U+FFFD too, which stands for bytes that are not UTF-8, so that a
// report is the same after merge has read it.
func JSON(value any) ([]byte, error) {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	escaped := make([]byte, 0, plain.Len())
	for _, r := range plain.String() {
		if r == '\n' || !hidden(r) && r != utf8.RuneError {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped, nil
}

// WriteJSON writes what [JSON] returns.
func WriteJSON(w io.Writer, value any) error {
	encoded, err := JSON(value)
	if err == nil {
		_, err = w.Write(encoded)
	}
	return err
}
