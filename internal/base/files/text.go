package files

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
)

// Text decodes a text file as editors save them: UTF-8 or UTF-16, with or
// without a byte-order mark, and with any line ending, which becomes "\n".
func Text(content []byte) (string, error) {
	if order, ok := utf16Order(content); ok {
		if len(content)%2 != 0 {
			return "", errors.New("the UTF-16 text is cut off; save it again")
		}
		var err error
		if content, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(content); err != nil {
			return "", err
		}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	text = strings.TrimLeft(text, "\ufeff")
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", i+1)
		}
	}
	return text, nil
}

// utf16Order goes by the mark or, failing that, by the zero half of an ASCII
// first character.
func utf16Order(content []byte) (unicode.Endianness, bool) {
	switch {
	case len(content) < 2:
		return unicode.BigEndian, false
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}), content[0] != 0 && content[1] == 0:
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, bytes.HasPrefix(content, []byte{0xfe, 0xff}) || content[0] == 0 && content[1] != 0
}

// ReadText is [Read] and [Text]. Its error for a file that is too large gives the limit.
func ReadText(path string, limit int64) (string, error) {
	content, err := Read(path, limit)
	if errors.Is(err, ErrTooLarge) {
		return "", fmt.Errorf("larger than %s, which is the limit", humanize.IBytes(uint64(limit)))
	}
	if err != nil {
		return "", err
	}
	return Text(content)
}
