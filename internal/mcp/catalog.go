package mcp

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/safe"
)

// A Kind is a kind of thing that a server lists.
type Kind string

// The kinds. The one item of kind Server is what it says of itself in the handshake.
const (
	Server   Kind = "server"
	Tool     Kind = "tool"
	Prompt   Kind = "prompt"
	Resource Kind = "resource"
	Template Kind = "template"
)

// A list is a paged method, the capability that declares it, and its keys.
type list struct {
	kind                               Kind
	method, capability, items, itemKey string
}

var lists = []list{
	{Tool, ListTools, "tools", "tools", "name"},
	{Prompt, "prompts/list", "prompts", "prompts", "name"},
	{Resource, "resources/list", "resources", "resources", "uri"},
	{Template, "resources/templates/list", "resources", "resourceTemplates", "uriTemplate"},
}

// An Item is the definition of a tool, or of another kind of thing.
type Item struct {
	Kind Kind
	// Name is a name, or a resource's URI.
	Name       string
	Definition json.RawMessage
	// Listing counts the times that its kind had been listed before.
	Listing int
}

// Subject names the item as an exchange does: "tool forecast".
func (i Item) Subject() string {
	const longest = 120
	if i.Kind == Server {
		return string(Server)
	}
	return string(i.Kind) + " " + safe.Shorten(i.Name, longest)
}

// IsMetadata reports whether an exchange has the server describe itself.
func IsMetadata(e sandboxscan.Exchange) bool {
	return isHandshake(e) || slices.ContainsFunc(lists, func(l list) bool { return l.method == e.Method })
}

// Items returns all that a server listed, each time that it did.
func Items(c *sandboxscan.Conversation) (items []Item) {
	listings := map[Kind]int{}
	for _, e := range c.Exchanges {
		if isHandshake(e) && e.Succeeded {
			items = append(items, Item{Kind: Server, Name: e.Method, Definition: As[Object](e.Reply)["result"]})
		}
		for _, l := range lists {
			if l.method != e.Method {
				continue
			}
			if !As[Object](e.Params).Has("cursor") {
				listings[l.kind]++
			}
			items = append(items, l.itemsIn(Result(e.Reply), listings[l.kind]-1)...)
		}
	}
	return items
}

// Tools returns each tool that a server listed at any time, as it was first defined.
func Tools(c *sandboxscan.Conversation) []Item {
	seen := map[string]bool{}
	return slices.DeleteFunc(Items(c), func(i Item) bool {
		if i.Kind != Tool || seen[i.Name] {
			return true
		}
		seen[i.Name] = true
		return false
	})
}

// Identity returns the name and version that a server gives for itself.
func Identity(c *sandboxscan.Conversation) (name, version string) {
	for _, item := range Items(c) {
		if item.Kind == Server {
			result := As[Object](item.Definition)
			for _, info := range []Object{result.Object("serverInfo"), result.Object("_meta").Object("io.modelcontextprotocol/serverInfo")} {
				name, version = cmp.Or(name, info.Text("name")), cmp.Or(version, info.Text("version"))
			}
		}
	}
	return name, version
}

func (l list) itemsIn(page Object, listing int) (items []Item) {
	for _, definition := range page.List(l.items) {
		items = append(items, Item{l.kind, As[Object](definition).Text(l.itemKey), definition, listing})
	}
	return items
}
