package snippet

import "strings"

// A Hit is a source of which a sink holds a snippet.
type Hit struct {
	Source Supplied
	Match
}

// A Match is the first sink of its type that holds a snippet.
type Match struct {
	Sink    Printed
	Snippet string
	// Form is the form of the sink in which the snippet was found.
	Form Form
}

// Hits returns a flow for each source and type of sink that it reaches.
func (m Method) Hits(sources []Supplied, sinks []Printed) []Hit {
	forms := make([][]Form, len(sinks))
	for i, sink := range sinks {
		forms[i] = m.forms(sink.Text)
	}
	// Every fetch has the same content, and a tool can announce a million.
	known := map[string][]Match{}
	var flows []Hit
	for _, source := range sources {
		matches, ok := known[source.Content]
		if !ok {
			matches = findMatches(m.Snippets(source.Content), sinks, forms)
			known[source.Content] = matches
		}
		for _, match := range matches {
			flows = append(flows, Hit{source, match})
		}
	}
	return flows
}

func findMatches(snippets []string, sinks []Printed, forms [][]Form) []Match {
	var matches []Match
	reached := map[SinkType]bool{}
	for i, sink := range sinks {
		if reached[sink.Type] {
			continue
		}
		if snippet, form, ok := findSnippet(snippets, forms[i]); ok {
			reached[sink.Type] = true
			matches = append(matches, Match{sink, snippet, form})
		}
	}
	return matches
}

func findSnippet(snippets []string, forms []Form) (string, Form, bool) {
	for _, form := range forms {
		for _, snippet := range snippets {
			if strings.Contains(form.Text, snippet) {
				return snippet, form, true
			}
		}
	}
	return "", Form{}, false
}

// Snippets returns the parts of a source's content that are looked for.
func (m Method) Snippets(content string) []string {
	content = strings.TrimSpace(content)
	var snippets []string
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
