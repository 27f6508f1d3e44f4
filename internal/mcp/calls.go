package mcp

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/outputs"
)

var (
	destroys = regexp.MustCompile(`(?i)delete|remove|destroy|drop|clear|reset|move|rename|close|stop|shut|exit|quit|log_?out`)
	changes  = regexp.MustCompile(`(?i)write|edit|update|patch|replace`)
)

// destructiveness puts last the tools that would leave others nothing to work on.
func destructiveness(tool Item) int {
	switch {
	case destroys.MatchString(tool.Name):
		return 2
	case changes.MatchString(tool.Name):
		return 1
	}
	return 0
}

// fillers are the ways in which the script has free text filled in.
func (c *client) fillers() (all []filler) {
	for _, offer := range c.script.Offers {
		all = append(all, filler{word: offer, isOffer: true})
	}
	for _, word := range c.script.Words {
		all = append(all, filler{word: word})
	}
	if len(c.script.Offers) == 0 {
		all = append(all, filler{known: c.known})
	}
	return all
}

func (c *client) argumentsFor(tool Item) (all []Object) {
	schema := As[Object](tool.Definition).Object("inputSchema")
	for _, f := range c.fillers() {
		all = append(all, f.arguments(schema)...)
	}
	return all
}

// callInRounds has each tool follow every other, with the ids that those returned, and then repeat itself.
func (c *client) callInRounds(tools []Item) {
	c.callRound(slices.DeleteFunc(slices.Clone(tools), func(tool Item) bool { return destroys.MatchString(tool.Name) }), everySet)
	// A definition may change for a while only.
	c.listPages(lists[0], c.waits.Patience)
	c.callRound(tools, everySet)
	c.callRound(tools, func(_, done int) int { return max(1, leastCalls-done) })
}

func everySet(sets, _ int) int { return sets }

// callRound calls each tool so many times, given its sets of arguments and its calls so far.
func (c *client) callRound(tools []Item, times func(sets, done int) int) {
	for _, tool := range tools {
		subject, sets := tool.Subject(), c.argumentsFor(tool)
		for n := range times(len(sets), c.calls[subject]) {
			if c.calls[subject]++; c.costly[subject] && c.calls[subject] > len(sets) {
				c.lastID++ // so that later ids do not depend on how fast the machine is
			} else {
				c.call(CallTool, subject, Object{"name": encode(tool.Name), "arguments": encode(sets[n%len(sets)])})
			}
		}
	}
}

// labelled finds "id: 7f3a" and the like, in prose or in JSON that was sent as text.
var labelled = regexp.MustCompile(`(?i)\b(\w*id|handle)"?\s*[:= ]\s*["#]?([\w-]*\d[\w-]*)`)

// remember keeps the ids in a result, since a tool that takes one seldom accepts any other.
func (c *client) remember(reply json.RawMessage) {
	for leaf := range outputs.Leaves(As[Object](reply)["result"]) {
		if key := plainName(leaf.Key); isReference(key) {
			c.known[key] = leaf.Text
		}
		for _, match := range labelled.FindAllStringSubmatch(leaf.Text, 8) {
			c.known[plainName(match[1])] = match[2]
		}
	}
}

var templateVariable = regexp.MustCompile(`\{([+#./;?&]?)([^}]*)\}`)

func (c *client) fetchOthers(items []Item) {
	counts := map[Kind]int{}
	for _, item := range items {
		if counts[item.Kind]++; counts[item.Kind] > mostOthers {
			continue
		}
		switch {
		case item.Kind == Prompt:
			c.tryPrompt(item)
		case item.Kind == Resource && len(c.script.Offers) == 0:
			c.call(readResource, item.Subject(), Object{"uri": encode(item.Name)})
		case item.Kind == Template:
			for _, f := range c.fillers() {
				f.known = nil // a tool's ids are seldom a resource's
				c.call(readResource, item.Subject(), Object{"uri": encode(f.expand(item.Name))})
			}
		}
	}
}

func (c *client) tryPrompt(prompt Item) {
	properties, required := Object{}, []string{}
	for _, raw := range As[Object](prompt.Definition).List("arguments") {
		argument := As[Object](raw)
		name := argument.Text("name")
		properties[name] = encode(Object{"type": encode("string"), "description": encode(argument.Text("description"))})
		if As[bool](argument["required"]) {
			required = append(required, name)
		}
		if c.capabilities.Has("completions") && len(c.script.Offers) == 0 && len(properties) <= mostProperties {
			c.call("completion/complete", prompt.Subject(), Object{
				"ref":      encode(map[string]string{"type": "ref/prompt", "name": prompt.Name}),
				"argument": encode(map[string]string{"name": name, "value": ""}),
			})
		}
	}
	for _, f := range c.fillers() {
		for _, arguments := range f.arguments(Object{"properties": encode(properties), "required": encode(required)}) {
			c.call(getPrompt, prompt.Subject(), Object{"name": encode(prompt.Name), "arguments": encode(arguments)})
		}
	}
}

// expand fills in a URI template, and leaves out its query.
func (f filler) expand(template string) string {
	expanded := templateVariable.ReplaceAllStringFunc(template, func(braced string) string {
		parts := templateVariable.FindStringSubmatch(braced)
		if strings.ContainsAny(parts[1], "?&;#") {
			return ""
		}
		return strings.Trim(parts[1], "+") + f.texts(strings.TrimSuffix(parts[2], "*"), nil)[0]
	})
	return strings.Replace(expanded, ":////", ":///", 1)
}
