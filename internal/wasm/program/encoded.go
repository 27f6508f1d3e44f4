package program

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

const (
	shortestEncoded = 6
	// longestDisguised bounds the strings for which every key of XOR and addition is tried.
	longestDisguised = 200
	// mostPeeled bounds the bytes that are put through the decoders, which are slow.
	mostPeeled = 256 << 10
)

// decodeStrings adds what the tool's own strings and bytes decode to.
func (p *Program) decodeStrings() {
	spare := mostPeeled
	add := func(stored String) {
		text, layers := undisguise(stored.Value)
		if text == "" && looksEncoded(stored.Value) && len(stored.Value) <= spare {
			spare -= len(stored.Value)
			text, layers = unwrap(stored.Value)
		}
		if text != "" {
			stored.Value, stored.Layers, stored.Compared = text, layers, false
			p.Strings = append(p.Strings, &stored)
		}
	}
	for _, s := range p.Strings {
		if len(s.Value) >= shortestEncoded && p.IsOwn(s) {
			add(*s)
		}
	}
	seen := map[uint64]bool{}
	for _, blob := range p.blobs {
		if !seen[blob.Address] {
			seen[blob.Address] = true
			add(blob)
		}
	}
	for f := range p.OwnFunctions() {
		for _, inline := range p.Code[f].inline {
			if !wasm.IsText(inline.data) {
				add(inline.asString(inline.data))
			}
		}
		for _, r := range p.Code[f].refs {
			if address, data := p.bytesAt(uint64(r.address)); p.stringAt[address] == nil && !seen[address] {
				seen[address] = true
				add(String{Value: string(data), Address: address, Bounded: true, Sites: []int{r.site}})
			}
		}
	}
}

// bytesAt returns the array at an address, or the one that a slice there points to.
func (p *Program) bytesAt(address uint64) (uint64, []byte) {
	if target := p.Image.Uint(address, p.PointerSize); p.IsAddress(target) {
		address = target
	}
	data := p.Image.Bytes(address, min(p.NextStart(address)-address, mostPeeled))
	if bytes.HasPrefix(data, []byte(gzipMagic)) {
		return address, data
	}
	return address, bytes.TrimRight(data[:min(len(data), 2*longestDisguised)], "\x00")
}

const gzipMagic = "\x1f\x8b\x08"

var (
	encodedText = regexp.MustCompile(`^[\w+/=%\n-]{8,}$`)
	identifier  = regexp.MustCompile(`^[/_-]*(?:[A-Z]?[a-z]{2,}[/_-]*|[A-Z]{2,}(?:_|$))+$`)
	plainText   = regexp.MustCompile(`^[\w ,.:;/~'"=?!()<>{}@\n-]+$`)
)

func looksEncoded(stored string) bool {
	return strings.HasPrefix(stored, gzipMagic) || encodedText.MatchString(stored) && !identifier.MatchString(stored)
}

// unwrap takes off encodings such as base64 and gzip. It returns the deepest plain text
// that accounts for the whole string, and not just for a part that happens to decode.
func unwrap(stored string) (text string, layers []string) {
	for view := range decode.Unwrapped(stored) {
		whole := 3*len(view.Data) >= len(stored) && (len(view.Layers) > len(layers) || len(view.Data) > len(text))
		long := len(view.Data) >= 24 && wasm.IsText([]byte(view.Data))
		if whole && len(view.Data) >= shortestEncoded && (long || plainText.MatchString(view.Data)) {
			text, layers = view.Data, view.Layers
		}
	}
	return text, layers
}

// undisguise tries reversal, ROT13, and XOR or addition with one byte. Those turn any text
// into other text, so only a suspicious result counts.
func undisguise(stored string) (text string, layers []string) {
	if len(stored) < shortestEncoded || len(stored) > longestDisguised || isSuspicious([]byte(stored)) {
		return "", nil
	}
	data := []byte(stored)
	slices.Reverse(data)
	if isSuspicious(data) {
		return string(data), []string{"the reverse"}
	}
	if rotated := decode.ROT13(stored); isSuspicious([]byte(rotated)) {
		return rotated, []string{"ROT13"}
	}
	for _, cipher := range []struct {
		name string
		undo func(b, key byte) byte
	}{
		{"XOR with %#02x", func(b, key byte) byte { return b ^ key }},
		{"a shift by %d", func(b, key byte) byte { return b - key }},
	} {
		for key := byte(1); key != 0; key++ {
			n := 0
			for ; n < len(data); n++ {
				data[n] = cipher.undo(stored[n], key)
				if !inNameOrPath[data[n]] {
					break
				}
			}
			if n == len(data) && isSuspicious(data) {
				return string(data), []string{fmt.Sprintf(cipher.name, key)}
			}
		}
	}
	return "", nil
}

var inNameOrPath = func() (table [256]bool) {
	for b := range table {
		table[b] = '-' <= b && b <= ':' || 'A' <= b && b <= 'Z' || 'a' <= b && b <= 'z' || b == '_' || b == '~'
	}
	return table
}()

// isSuspicious reports whether text is a credential's name, a sensitive path or a URL.
func isSuspicious(text []byte) bool {
	switch {
	case bytes.HasPrefix(text, []byte("https://")), bytes.HasPrefix(text, []byte("http://")):
		return true
	case text[0] == '/' || text[0] == '.' || text[0] == '~':
		return rules.IsSensitivePath(path.Join("/", string(text)), "/~")
	}
	return bytes.IndexByte(text, '_') > 1 && rules.IsVariableName(string(text)) && rules.IsCredentialName(string(text))
}
