package pin

import (
	"regexp"

	"github.com/sandboxscan/sandboxscan/internal/digest"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// A Tool has the hash of its definition, with keys sorted and no spaces.
type Tool struct {
	SHA256 string `json:"sha256"`
	// ButNumbers is set if numbers in its descriptions changed while it was
	// scanned, as a count does. It is the hash with those left out.
	ButNumbers string `json:"sha256_but_numbers,omitempty"`
}

// Tools pins each as it was first listed.
func Tools(listed []mcp.Item) map[string]Tool {
	tools := map[string]Tool{}
	first := map[string]mcp.Item{}
	for _, item := range listed {
		tool, known := tools[item.Name]
		switch {
		case !known:
			tool.SHA256, first[item.Name] = digest.Of(canonical(item.Definition)), item
		case !tool.Matches(item) && butNumbers(item) == butNumbers(first[item.Name]):
			tool.ButNumbers = butNumbers(item)
		}
		tools[item.Name] = tool
	}
	return tools
}

// Matches reports whether a definition is the pinned one.
func (t Tool) Matches(item mcp.Item) bool {
	return t.SHA256 == digest.Of(canonical(item.Definition)) || t.ButNumbers != "" && t.ButNumbers == butNumbers(item)
}

var (
	description = regexp.MustCompile(`"description":"(?:[^"\\]|\\.)*"`)
	// A count has a noun after it, which may be a plural.
	count = regexp.MustCompile(`\b\d{1,9}\b( \pL+?)?s?\b`)
)

func butNumbers(item mcp.Item) string {
	return digest.Of(description.ReplaceAllFunc(canonical(item.Definition), func(text []byte) []byte { return count.ReplaceAll(text, []byte("0$1")) }))
}
