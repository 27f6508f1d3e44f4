package mcp

import (
	"slices"
	"strings"
)

// resolve follows a reference inside the schema. Any other would have to be fetched, and gives nil.
func (f filler) resolve(reference string) Object {
	pointer, isLocal := strings.CutPrefix(reference, "#")
	if !isLocal {
		return nil
	}
	schema, known := f.resolved[pointer]
	if known {
		return schema
	}
	schema = f.root
	for step := range strings.FieldsFuncSeq(pointer, func(r rune) bool { return r == '/' }) {
		key := unescapeStep.Replace(step)
		if schema == nil || !f.spend(len(schema[key])) {
			return nil
		}
		schema = schema.Object(key)
	}
	f.resolved[pointer] = schema
	return schema
}

var unescapeStep = strings.NewReplacer("~1", "/", "~0", "~")

// mergedAll merges the parts of an allOf into one schema.
func (f filler) mergedAll(schema Object) Object {
	all := schema.Without("allOf")
	for _, raw := range schema.List("allOf") {
		part := As[Object](raw)
		if part.Has("$ref") {
			part = f.resolve(part.Text("$ref"))
		}
		all = merged(all, part)
		if !f.spend(all.size()) {
			break
		}
	}
	return all
}

// merged returns a schema with the keywords of both, and the properties of both.
func merged(first, second Object) Object {
	both := union(first, second)
	if first.Has("properties") && second.Has("properties") {
		both["properties"] = Encode(union(first.Object("properties"), second.Object("properties")))
	}
	if first.Has("required") && second.Has("required") {
		both["required"] = Encode(slices.Concat(first.List("required"), second.List("required")))
	}
	return both
}
