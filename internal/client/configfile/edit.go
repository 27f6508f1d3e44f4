package configfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// An editor changes parts of a JSON or TOML text, and keeps every other byte.
type editor struct {
	text  string
	json  bool
	edits []edit
}

type span struct{ start, end int }

type edit struct {
	span
	text string
}

func (e *editor) replace(s span, text string) { e.edits = append(e.edits, edit{s, text}) }

func (e *editor) result() string {
	slices.SortStableFunc(e.edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, change := range e.edits {
		out.WriteString(e.text[done:change.start] + change.text)
		done = change.end
	}
	return out.String() + e.text[done:]
}

// quote writes a string that is valid in both formats.
func quote(text string) string {
	return strings.ReplaceAll(string(hujson.String(text)), "\x7f", `\u007f`)
}

func quoteAll(words []string, separator string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, separator)
}

func listOf(words []string) string { return "[" + quoteAll(words, ", ") + "]" }

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func (e *editor) pair(name, value string) string {
	switch {
	case e.json:
		return quote(name) + ": " + value
	case bareKey.MatchString(name):
		return name + " = " + value
	}
	return quote(name) + " = " + value
}

func braces(pairs []string) string { return "{" + strings.Join(pairs, ", ") + "}" }

// spaceBefore returns a line break and the indentation of what starts a line, and else one space.
func (e *editor) spaceBefore(offset int) string {
	if before := strings.TrimRight(e.text[:offset], " \t"); strings.HasSuffix(before, "\n") {
		return e.text[len(before)-1 : offset]
	}
	return " "
}

// set replaces a field's value, or adds the field after a sibling if it is missing.
func (e *editor) set(field *node, value string, sibling *node) {
	if field.at != (span{}) {
		e.replace(field.at, value)
	} else {
		e.addAfter(sibling.mentions[0], e.pair(field.name, value))
	}
}

func (e *editor) addAfter(m mention, pair string) {
	if !m.header {
		pair = e.text[m.start:m.key.start] + pair // the rest of a dotted key
	}
	if m.previous > 0 {
		e.replace(span{m.end, m.end}, ","+e.spaceBefore(m.start)+pair)
		return
	}
	indent := e.text[strings.LastIndex(e.text[:m.start], "\n")+1 : m.start]
	end := m.end + len(lineEnd.FindString(e.text[m.end:]))
	e.replace(span{end, end}, "\n"+indent+pair)
}

// prepend puts words at the start of a list, in place of the items before the one that is kept.
func (e *editor) prepend(items *node, words []string, kept int) {
	first := items.children[0].at.start
	space := e.spaceBefore(first)
	text := quoteAll(words, ","+space) + ", "
	if space != " " {
		text = space + strings.TrimSuffix(text, " ")
	}
	e.replace(span{items.at.start + 1, items.at.start + 1}, text)
	e.replace(span{first, items.children[kept].at.start}, "")
}

var (
	lineEnd   = regexp.MustCompile(`\A[ \t]*(?:(?:#|//).*)?(?m:$)`)
	nextComma = regexp.MustCompile(`\A(?:\s|(?:#|//).*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*,`)
)

// merge puts one table where the first of some siblings stood, and removes the others.
func (e *editor) merge(siblings []*node, name string, pairs []string) {
	first := siblings[0].mentions[0]
	prefix := e.text[first.start:first.key.start]
	switch space := e.spaceBefore(siblings[0].children[0].mentions[0].start); {
	case first.header:
		e.replace(first.span, prefix+name+"]\n"+strings.Join(pairs, "\n"))
	case e.json && space != " ":
		e.replace(first.span, e.pair(name, "{"+space+strings.Join(pairs, ","+space)+e.spaceBefore(first.end-1)+"}"))
	default:
		e.replace(first.span, prefix+e.pair(name, braces(pairs)))
	}
	all := mentionsIn(siblings)
	slices.SortStableFunc(all, func(a, b mention) int { return a.start - b.start })
	done, lastKept := first.end, first.end
	for _, m := range all {
		if m.start < done { // within what is gone already
			continue
		}
		if m.previous != done {
			lastKept = m.previous
		}
		done = m.end
		e.remove(m, lastKept)
	}
}

func mentionsIn(nodes []*node) (all []mention) {
	for _, n := range nodes {
		all = append(append(all, n.mentions...), mentionsIn(n.children)...)
	}
	return all
}

// remove takes out a member with its comma. A last member has none, so that of the last one kept goes.
func (e *editor) remove(m mention, lastKept int) {
	comma := nextComma.FindString(e.text[m.end:])
	if m.previous > 0 && comma == "" {
		end := lastKept + len(nextComma.FindString(e.text[lastKept:]))
		e.replace(span{end - 1, end}, "")
	}
	gone := span{len(strings.TrimRight(e.text[:m.start], " \t")), m.end + len(comma)}
	if rest := lineEnd.FindStringIndex(e.text[gone.end:]); rest != nil && e.spaceBefore(m.start) != " " {
		// Its lines go whole, with the blank ones above.
		above := len(strings.TrimRight(e.text[:m.start], " \t\n"))
		gone = span{above + strings.Index(e.text[above:], "\n"), gone.end + rest[1]}
	}
	e.replace(gone, "")
}
