package mcp

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// ParseSaved reads a saved tools/list: the result, the whole reply, or just the
// list, or several of those in a row. It reports false for any other text.
func ParseSaved(text string) (items []Item, ok bool) {
	if !json.Valid([]byte(text)) && nesting(text) < 1000 {
		if standard, err := hujson.Standardize([]byte(text + "\n")); err == nil {
			text = string(standard)
		}
	}
	for pages := json.NewDecoder(strings.NewReader(text)); pages.More(); {
		var page json.RawMessage
		if pages.Decode(&page) != nil {
			return nil, false
		}
		result := As[Object](page)
		switch listed := As[[]Object](page); {
		case result.Has("result"):
			result = result.Object("result")
		case len(listed) > 0 && !slices.ContainsFunc(listed, func(tool Object) bool { return !tool.Has("name") }):
			result = Object{"tools": page}
		}
		ok = ok || result.List("tools") != nil
		for _, l := range lists {
			items = append(items, l.itemsIn(result, 0)...)
		}
		if result.Has("instructions") {
			items = append(items, Item{Kind: Server, Name: Initialize, Definition: encode(Object{"instructions": result["instructions"]})})
		}
	}
	return items, ok
}

// nesting is an upper bound, for a parser that has none of its own.
func nesting(text string) (most int) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case quoted && b == '\\':
			i++
		case b == '"' || b == '\n':
			quoted = !quoted && b == '"'
		case !quoted && (b == '[' || b == '{'):
			depth++
			most = max(most, depth)
		case !quoted && (b == ']' || b == '}'):
			depth = max(0, depth-1)
		}
	}
	return most
}

// A ToolList is the result of tools/list, with all its pages in one.
type ToolList struct {
	Tools []json.RawMessage `json:"tools"`
}
