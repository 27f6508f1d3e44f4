package taint

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"strings"
)

// eachByte changes each byte but for the holes, and keeps its mark.
func (t *text) eachByte(change func(c byte) string) *text {
	var b builder
	b.via = t.via
	for i := range len(t.is) {
		changed := hole
		if t.is[i] != hole[0] {
			changed = change(t.is[i])
		}
		b.writeMarked(changed, t.markAt(i))
	}
	return b.text().as(t.isBytes)
}

// inGroups changes a text some bytes at a time. If that cannot be done, the result is a hole.
func (t *text) inGroups(size int, change func(group string) (string, error)) *text {
	var b builder
	b.via = t.via
	for start := 0; start < len(t.is); start += size {
		group := t.slice(start, min(start+size, len(t.is)))
		changed, err := change(group.is)
		if err != nil || group.hasHoles() {
			b.add(t.slice(start, len(t.is)).mixture().changed().hole())
			break
		}
		b.writeMarked(changed, group.all.changed())
	}
	return b.text().as(t.isBytes)
}

func (t *text) recoded(how string) *text {
	encode := func(encoding *base64.Encoding) *text {
		return t.inGroups(3, func(group string) (string, error) { return encoding.EncodeToString([]byte(group)), nil })
	}
	switch how {
	case "lower", "upper":
		return t.eachByte(func(c byte) string { return string([]byte{inCase(c, how == "upper")}) })
	case "base64":
		return encode(base64.StdEncoding)
	case "base64url":
		return encode(base64.RawURLEncoding)
	case "hex":
		return t.inGroups(1, func(group string) (string, error) { return hex.EncodeToString([]byte(group)), nil })
	case "percent":
		return t.eachByte(func(c byte) string {
			if c >= 0x80 {
				return fmt.Sprintf("%%%02X", c)
			}
			return strings.ReplaceAll(url.QueryEscape(string(rune(c))), "+", "%20")
		})
	case "from base64", "from base64url":
		return t.inGroups(4, func(group string) (string, error) {
			decoded, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(group))
			return string(decoded), err
		})
	case "from hex":
		return t.inGroups(2, func(group string) (string, error) {
			decoded, err := hex.DecodeString(group)
			return string(decoded), err
		})
	case "from percent":
		return t.unescaped()
	}
	return t
}

func inCase(c byte, isUpper bool) byte {
	switch {
	case isUpper && 'a' <= c && c <= 'z':
		return c - 'a' + 'A'
	case !isUpper && 'A' <= c && c <= 'Z':
		return c - 'A' + 'a'
	}
	return c
}

func (t *text) unescaped() *text {
	var b builder
	for i := 0; i < len(t.is); i++ {
		escape := t.slice(i, min(i+len("%00"), len(t.is)))
		decoded, err := url.PathUnescape(escape.is)
		if t.is[i] != '%' || err != nil {
			b.add(t.slice(i, i+1))
			continue
		}
		b.writeMarked(decoded, escape.all)
		i += len(escape.is) - 1
	}
	return b.text()
}
