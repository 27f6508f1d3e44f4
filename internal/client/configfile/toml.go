package configfile

import (
	"cmp"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

var tomlDiagnoses = []diagnosis{
	{"nested more than", nestedTooDeep},
	{"U+00E2", curlyQuote}, // the parser names only a character's first byte
	{"U+00C2", noBreakSpace},
	{"U+0060", markdownFence},
	{"escape", `a string has a lone backslash in it; write \\, or use single quotes`},
	{"string", "a string is not closed, or has a control character in it"},
	{"expected newline", "there is more text after the value; put the whole value in quotes"},
	{"expected keyword", unquotedString},
	{"value", unquotedString},
	{"key", "expected NAME = VALUE, a [table], or a comment that starts with #"},
	{"array", "a list lacks a comma or its closing bracket"},
}

// parseTOML uses the library's parser and not its decoder, which loses the
// servers' order and refuses a whole file for one repeated name.
func parseTOML(text string) (*node, error) {
	var p unstable.Parser
	p.Reset([]byte(text))
	root := &node{kind: object}
	b := tomlBuilder{text: text, tables: map[tomlPlace]*node{}, headed: map[*node]bool{}}
	for current := root; p.NextExpression(); {
		if e := p.Expression(); e.Kind == unstable.KeyValue {
			b.assign(current, e, 0)
		} else {
			current = b.open(root, e)
		}
	}
	if err := p.Error(); err != nil {
		offset := len(text)
		if parseErr, ok := errors.AsType[*unstable.ParserError](err); ok && len(parseErr.Highlight) > 0 {
			offset = int(p.Range(parseErr.Highlight).Offset)
		}
		return nil, syntaxError("TOML", 1+strings.Count(text[:offset], "\n"), err.Error(), tomlDiagnoses)
	}
	return root, nil
}

type tomlPlace struct {
	parent *node
	name   string
}

type tomlBuilder struct {
	text   string
	tables map[tomlPlace]*node
	headed map[*node]bool // tables that have had their [header]
}

// open returns the table of a header. A repeated header starts another table.
func (b tomlBuilder) open(root *node, header *unstable.Node) *node {
	m := mention{header: true}
	for key := header.Key(); key.Next(); {
		part := spanOf(key.Node())
		m.start, m.end = cmp.Or(m.start, part.start), part.end
	}
	m.span = span{strings.LastIndex(b.text[:m.start], "["), m.end + strings.Index(b.text[m.end:], "]") + 1}
	place, m := b.follow(root, header.Key(), m)
	if b.headed[b.tables[place]] {
		delete(b.tables, place)
	}
	t := b.table(place)
	if header.Kind == unstable.ArrayTable && place.parent == root { // or its keys would pass for servers
		t.kind = list
	}
	b.headed[t], t.mentions = true, append(t.mentions, m)
	return t
}

func (b tomlBuilder) assign(table *node, pair *unstable.Node, previous int) {
	place, m := b.follow(table, pair.Key(), mention{span: spanOf(pair), previous: previous})
	n := b.value(place.name, pair.Value())
	// The parser gives no extent for a list or an inline table.
	n.at = span{m.end - len(strings.TrimLeft(b.text[m.key.end:m.end], " \t=")), m.end}
	n.mentions = []mention{m}
	place.parent.children = append(place.parent.children, n)
}

func spanOf(n *unstable.Node) span {
	return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)}
}

// follow returns the place and the mention of a dotted key's last part.
func (b tomlBuilder) follow(from *node, key unstable.Iterator, m mention) (tomlPlace, mention) {
	for key.Next() && !key.IsLast() {
		from = b.table(tomlPlace{from, string(key.Node().Data)})
		m.key = spanOf(key.Node())
		from.mentions = append(from.mentions, m)
	}
	m.key = spanOf(key.Node())
	return tomlPlace{from, string(key.Node().Data)}, m
}

func (b tomlBuilder) table(place tomlPlace) *node {
	if b.tables[place] == nil {
		b.tables[place] = &node{name: place.name, kind: object}
		place.parent.children = append(place.parent.children, b.tables[place])
	}
	return b.tables[place]
}

func (b tomlBuilder) value(name string, v *unstable.Node) *node {
	n := &node{name: name, at: spanOf(v)}
	switch children := v.Children(); v.Kind {
	case unstable.InlineTable:
		previous := n.at.start + 1
		for n.kind = object; children.Next(); {
			b.assign(n, children.Node(), previous)
			previous = spanOf(children.Node()).end
		}
	case unstable.Array:
		for n.kind = list; children.Next(); {
			n.children = append(n.children, b.value("", children.Node()))
		}
	case unstable.Integer, unstable.Float:
		n.kind, n.text = scalar, strings.ReplaceAll(string(v.Data), "_", "")
	default:
		n.kind, n.text = scalar, string(v.Data)
	}
	return n
}
