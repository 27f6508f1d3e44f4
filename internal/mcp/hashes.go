package mcp

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

// A Hash identifies a definition by its [Canonical] form.
type Hash struct {
	SHA256 string `json:"sha256"`
	// ButNumbers is set if numbers in its descriptions changed while it was
	// scanned, as a count does. It is the hash with those left out.
	ButNumbers string `json:"sha256_but_numbers,omitempty"`
}

// FirstListed returns each tool as it was first listed. One listing may have several tools of the same name.
func FirstListed(listed []Item) []Item {
	listing := map[string]int{}
	for _, item := range slices.Backward(listed) {
		listing[item.Name] = item.Listing
	}
	return slices.DeleteFunc(slices.Clone(listed), func(item Item) bool { return item.Listing != listing[item.Name] })
}

// Hashes returns the hashes of [FirstListed], by name.
func Hashes(listed []Item) map[string][]Hash {
	hashes, first := map[string][]Hash{}, map[string]Item{}
	for _, item := range FirstListed(listed) {
		if hashes[item.Name] == nil {
			first[item.Name] = item
		}
		hashes[item.Name] = append(hashes[item.Name], Hash{SHA256: digest.Of(Canonical(item.Definition))})
	}
	for _, item := range listed {
		if h := &hashes[item.Name][0]; !h.Matches(item) && butNumbers(item) == butNumbers(first[item.Name]) {
			h.ButNumbers = butNumbers(item)
		}
	}
	return hashes
}

// Matches reports whether a definition is the one that was hashed.
func (h Hash) Matches(item Item) bool {
	return h.SHA256 == digest.Of(Canonical(item.Definition)) || h.ButNumbers != "" && h.ButNumbers == butNumbers(item)
}

var (
	description = regexp.MustCompile(`"description":"(?:[^"\\]|\\.)*"`)
	// count takes in the next word and its plural ending, so that "1 note" and "2 notes" hash alike.
	count = regexp.MustCompile(`\b\d{1,9}\b( \pL+?)?s?\b`)
)

func butNumbers(item Item) string {
	return digest.Of(description.ReplaceAllFunc(Canonical(item.Definition), func(text []byte) []byte { return count.ReplaceAll(text, []byte("0$1")) }))
}

// Canonical returns valid JSON with its keys sorted and no spaces. Stored locks
// and baselines hold hashes of these bytes, so they must never change.
func Canonical(document []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return Encode(value)
}
