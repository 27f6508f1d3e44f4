package rules

import (
	"regexp"
	"strconv"
	"strings"
)

// A TokenShape is an entry of tokens.txt.
type TokenShape struct {
	Name     *regexp.Regexp
	Prefix   string
	Alphabet string
	Length   int
}

// TokenShapes returns every entry. The last matches any name.
var TokenShapes = table("tokens.txt", func(row []string) TokenShape {
	const upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum := upper + strings.ToLower(upper) + "0123456789"
	alphabets := map[string]string{"alnum": alnum, "base64": alnum + "+/", "base32": upper + "234567"}
	return TokenShape{regexp.MustCompile("(?i)" + row[0]), strings.TrimPrefix(row[1], "-"), alphabets[row[2]], must(strconv.Atoi(row[3]))}
})
