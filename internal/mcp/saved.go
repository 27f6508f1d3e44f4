package mcp

import (
	"encoding/json"
	"slices"
	"strings"
)

// ParseSaved reads a saved tools/list: the result, the whole reply, or just the
// list, or several of those in a row. It reports false for any other text.
func ParseSaved(text string) (items []Item, ok bool) {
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
		for _, l := range Lists {
			items = append(items, l.itemsIn(result, 0)...)
		}
		if result.Has("instructions") {
			items = append(items, Item{Kind: Server, Name: Initialize, Definition: Encode(Object{"instructions": result["instructions"]})})
		}
	}
	return items, ok
}

// A ToolList is the result of tools/list, with all its pages in one.
type ToolList struct {
	Tools []json.RawMessage `json:"tools"`
}
