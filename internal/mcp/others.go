package mcp

import (
	"regexp"
	"strings"
)

var templateVariable = regexp.MustCompile(`\{([+#./;?&]?)([^}]*)\}`)

// fetchOthers gets the prompts, and reads the resources and templates.
func (c *client) fetchOthers(items []Item) {
	counts := map[Kind]int{}
	for _, item := range items {
		counts[item.Kind]++
		switch {
		case counts[item.Kind] > mostOthers:
		case item.Kind == Prompt:
			c.tryPrompt(item)
		case item.Kind == Resource && len(c.script.Offers) == 0:
			c.call(ReadResource, item.Subject(), Object{"uri": Encode(item.Name)})
		case item.Kind == Template:
			for _, f := range c.fillers() {
				f.known = nil // a tool's ids are seldom a resource's
				c.call(ReadResource, item.Subject(), Object{"uri": Encode(f.expand(item.Name))})
			}
		}
	}
}

// tryPrompt turns a prompt's arguments into a schema, so that they are filled in as a tool's are.
func (c *client) tryPrompt(prompt Item) {
	properties, required := Object{}, []string{}
	for _, raw := range As[Object](prompt.Definition).List("arguments") {
		argument := As[Object](raw)
		name := argument.Text("name")
		properties[name] = Encode(Object{"type": Encode("string"), "description": Encode(argument.Text("description"))})
		if As[bool](argument["required"]) {
			required = append(required, name)
		}
		if c.capabilities.Has("completions") && len(c.script.Offers) == 0 && len(properties) <= mostProperties {
			c.call(Complete, prompt.Subject(), Object{
				"ref":      Encode(map[string]string{"type": "ref/prompt", "name": prompt.Name}),
				"argument": Encode(map[string]string{"name": name, "value": ""}),
			})
		}
	}
	for _, f := range c.fillers() {
		for _, arguments := range f.arguments(Object{"properties": Encode(properties), "required": Encode(required)}) {
			c.call(GetPrompt, prompt.Subject(), Object{"name": Encode(prompt.Name), "arguments": Encode(arguments)})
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
