package snippet

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/text/decode"
)

// A Form is a sink's text, or something made from it.
type Form struct {
	Text string
	// Stripped says that all but letters and digits were removed.
	Stripped bool
	// Encoding names what was then decoded, if anything.
	Encoding string
}

func (m Method) forms(text string) []Form {
	forms := []Form{{Text: text}}
	if !m.Decode {
		return forms
	}
	if stripped := keep(text, isAlphanumeric); stripped != text {
		forms = append(forms, Form{Text: stripped, Stripped: true})
	}
	for _, base := range forms {
		for _, decoded := range []Form{
			{decode.ROT13(base.Text), base.Stripped, "ROT13"},
			{decodeHex(base.Text), base.Stripped, "hex"},
			{decodeBase64(base.Text), base.Stripped, "base64"},
		} {
			if len(decoded.Text) >= m.MinDecoded {
				forms = append(forms, decoded)
			}
		}
	}
	return forms
}

func decodeHex(text string) string {
	decoded, err := hex.DecodeString(keep(text, isHexDigit))
	if err != nil {
		return ""
	}
	return string(decoded)
}

func decodeBase64(text string) string {
	decoded, err := base64.StdEncoding.Strict().DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return ""
	}
	return string(decoded)
}

func keep(text string, wanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, text)
}

func isAlphanumeric(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func isHexDigit(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'f' || 'A' <= r && r <= 'F'
}
