package configfile

import (
	"fmt"
	"strings"
	"text/scanner"

	"github.com/tailscale/hujson"
)

const maxDepth = 1000

var jsonDiagnoses = []diagnosis{
	{`invalid literal: "`, `a string is not closed, or has a tab or a lone backslash in it; write \\ for a backslash`},
	{"invalid literal", "a name or a value is not in double quotes"},
	{"parsing string", "a string is never closed"},
	{"parsing comment", "a comment is never closed"},
	{"unexpected EOF", "the file ends too early; a closing bracket is missing"},
	{"'“'", curlyQuote},
	{"'”'", curlyQuote},
	{`'\u00a0'`, noBreakSpace},
	{`'\''`, "there is a single quote; use double quotes"},
	{"'`'", markdownFence},
	{"'#'", "a comment must start with //"},
	{"after top-level value", "there is text after the end; put everything inside one pair of braces"},
	{"after object name", "a colon is missing after a name"},
	{"after object value", "a comma or a closing brace is missing before this point"},
	{"after array value", "a comma or a closing bracket is missing before this point"},
	{"object name", "a name is not in double quotes"},
	{"at start of value", unquotedString},
}

func parseJSON(text string) (*node, error) {
	if err := checkDepth(text); err != nil {
		return nil, err
	}
	text = strings.TrimRight(text, "\n") + "\n" // which a comment on the last line needs
	value, err := hujson.Parse([]byte(text))
	if err != nil {
		line := 1
		fmt.Sscanf(err.Error(), "hujson: line %d", &line)
		return nil, syntaxError("JSON", min(line, strings.Count(text, "\n")), err.Error(), jsonDiagnoses)
	}
	return fromJSON("", value), nil
}

// WithoutComments returns JSON without its comments and trailing commas, and any other text as it is.
func WithoutComments(text string) string {
	if checkDepth(text) == nil {
		if standard, err := hujson.Standardize([]byte(text + "\n")); err == nil {
			return string(standard)
		}
	}
	return text
}

// checkDepth keeps hujson, which has no limit, from overflowing the stack.
func checkDepth(text string) error {
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Mode = scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	s.Error = func(*scanner.Scanner, string) {}
	for depth := 0; depth <= maxDepth; {
		switch s.Scan() {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case scanner.EOF:
			return nil
		}
	}
	return fmt.Errorf("line %d: %s", s.Line, nestedTooDeep)
}

func fromJSON(name string, value hujson.Value) *node {
	n := &node{name: name, at: span{value.StartOffset, value.EndOffset}}
	switch v := value.Value.(type) {
	case *hujson.Object:
		n.kind = object
		previous := n.at.start + 1
		for _, member := range v.Members {
			child := fromJSON(member.Name.Value.(hujson.Literal).String(), member.Value)
			key := span{member.Name.StartOffset, member.Name.EndOffset}
			child.mentions = []mention{{span: span{key.start, child.at.end}, key: key, previous: previous}}
			n.children, previous = append(n.children, child), child.at.end
		}
	case *hujson.Array:
		n.kind = list
		for _, element := range v.Elements {
			n.children = append(n.children, fromJSON("", element))
		}
	case hujson.Literal:
		if v.Kind() != 'n' {
			n.kind, n.text = scalar, v.String()
		}
	}
	return n
}
