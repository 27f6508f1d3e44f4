package home

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// Kinds of word, as in ordinary.txt.
const (
	filler  = "filler"
	address = "address"
	aside   = "aside"
	rented  = "rented"
)

// A name is the words, in lower case, of a variable's, flag's, file's or package's name.
type name []string

var (
	camelBreak  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	wordPattern = regexp.MustCompile(`[a-z0-9]+`)
	gluedEnding = regexp.MustCompile(`^(.{2,}?)(apikey|token|secret|password|key)$`)
)

func nameOf(text string) (n name) {
	const longest = 214 // as npm allows; a server chooses its own name
	text = camelBreak.ReplaceAllString(text[:min(len(text), longest)], "${1}_${2}")
	for _, word := range wordPattern.FindAllString(strings.ToLower(text), -1) {
		n = append(n, unglue(word)...)
	}
	return n
}

// unglue divides words such as PGHOST and ACMETOKEN.
func unglue(word string) []string {
	if kindOf(word) != "" {
		return []string{word}
	}
	if match := gluedEnding.FindStringSubmatch(word); match != nil {
		return match[1:]
	}
	for i := 2; i < len(word)-2; i++ {
		if kindOf(word[:i]) != "" && isFiller(word[i:]) {
			return []string{word[:i], word[i:]}
		}
	}
	return []string{word}
}

// kindOf returns "" for a word that may be a vendor's name. A number at its end, as in KEY2, does not count.
func kindOf(word string) string {
	if kind := rules.OrdinaryKind(word); kind != "" {
		return kind
	}
	if stem := strings.TrimRight(word, "0123456789"); stem != "" {
		return rules.OrdinaryKind(stem)
	}
	return filler
}

func isFiller(word string) bool { return kindOf(word) == filler || kindOf(word) == address }

func (n name) has(kind string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return kindOf(word) == kind })
}

// hasVendor does not count a word of up to three letters, which is more often short for something than a name.
func (n name) hasVendor() bool { return slices.ContainsFunc(n, mayBeVendor) }

func mayBeVendor(word string) bool { return kindOf(word) == "" && len(word) > 3 }

// owner returns the words of a secret's name that say whose it is. If no word that we know
// says what it is, the last one does, in some jargon or another language.
func (n name) owner() name {
	if len(n) == 0 || slices.ContainsFunc(n, isFiller) {
		return n
	}
	return n[:len(n)-1]
}

// spells reports whether some words in a row, not all of them fillers, make up a label.
func (n name) spells(label string) bool {
	for first := range n {
		rest, says := label, false
		for _, word := range n[first:] {
			after, fits := strings.CutPrefix(rest, word)
			if !fits {
				break
			}
			rest, says = after, says || !isFiller(word)
			if rest == "" && says {
				return true
			}
		}
	}
	return false
}

func (n name) hasLabelOf(host string) bool {
	parts := strings.Split(labelOf(host), "-")
	// acme-api.com is how a look-alike of acme.com is named.
	if len(parts) > 1 && n.hasVendor() && slices.ContainsFunc(parts, isFiller) {
		return false
	}
	return n.spells(strings.Join(parts, ""))
}

func (n name) isImitatedBy(host string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return mayBeVendor(word) && strings.Contains(host, word) })
}

func (n name) vendors() (named []rules.Vendor) {
	for _, v := range rules.Vendors() {
		if slices.ContainsFunc(v.Words, n.spells) {
			named = append(named, v)
		}
	}
	return named
}
