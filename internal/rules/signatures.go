package rules

import (
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// A Signature is an entry of signatures.txt.
type Signature struct {
	Behaviour    sandboxscan.Behaviour
	Capabilities []string
	// Strings is empty if the capabilities are enough.
	Strings []string
	// Could completes the sentence "The module could ...".
	Could string
}

// Signatures returns every entry. The caller must not change them.
var Signatures = table("signatures.txt", func(row []string) Signature {
	return Signature{sandboxscan.Behaviour(row[0]), strings.Fields(row[1]), strings.Fields(strings.TrimPrefix(row[2], "-")), row[3]}
})
