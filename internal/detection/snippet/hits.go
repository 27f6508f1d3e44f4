package snippet

import (
	"slices"
	"strings"
)

// A Hit is what the paper calls a flow: printed text holds a snippet of supplied data.
type Hit struct {
	Source Supplied
	// Sink is the first printed text of its type that holds a snippet.
	Sink    Printed
	Snippet string
	// Form is the form of the text in which the snippet was found.
	Form Form
}

// Hits returns a hit for each supplied value and each type of printed text that holds a snippet of it.
func (m Method) Hits(supplied []Supplied, printed []Printed) (hits []Hit) {
	forms := make([][]Form, len(printed))
	for i, p := range printed {
		forms[i] = m.forms(p.Text)
	}
	// Every fetch has the same content, and a tool can announce a million.
	known := map[string][]Hit{}
	for _, s := range supplied {
		if _, ok := known[s.Content]; !ok {
			known[s.Content] = findHits(m.Snippets(s.Content), printed, forms)
		}
		for _, hit := range known[s.Content] {
			hit.Source = s
			hits = append(hits, hit)
		}
	}
	return hits
}

// findHits leaves the source of each hit for the caller to fill in.
func findHits(snippets []string, printed []Printed, forms [][]Form) (hits []Hit) {
	reached := map[SinkType]bool{}
	for i, p := range printed {
		for _, form := range forms[i] {
			if reached[p.Type] {
				break
			}
			found := slices.IndexFunc(snippets, func(snippet string) bool { return strings.Contains(form.Text, snippet) })
			if found >= 0 {
				reached[p.Type] = true
				hits = append(hits, Hit{Sink: p, Snippet: snippets[found], Form: form})
			}
		}
	}
	return hits
}

// Snippets returns the parts of supplied content that are looked for.
func (m Method) Snippets(content string) (snippets []string) {
	content = strings.TrimSpace(content)
	if len(content) >= m.MinWhole {
		snippets = append(snippets, content)
	}
	for _, n := range m.Prefixes {
		if len(content) >= n {
			snippets = append(snippets, content[:n])
		}
	}
	for _, n := range m.Suffixes {
		if len(content) >= n {
			snippets = append(snippets, content[len(content)-n:])
		}
	}
	if len(content) > m.MiddleAbove {
		snippets = append(snippets, content[len(content)/2-m.Middle/2:][:m.Middle])
	}
	return snippets
}
