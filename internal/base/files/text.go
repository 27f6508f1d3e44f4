package files

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes UTF-8, or UTF-16 that starts with a byte-order mark. Every line ending becomes "\n".
func Text(content []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", i+1)
		}
	}
	return text, err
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
