package mcp

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// resolve follows a reference inside the schema. Any other would have to be fetched, and stands for nothing.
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

func (f filler) mergedAll(schema Object) Object {
	all := without(schema, "allOf")
	for _, raw := range schema.List("allOf") {
		part := As[Object](raw)
		if part.Has("$ref") {
			part = f.resolve(part.Text("$ref"))
		}
		if all = merged(all, part); !f.spend(all.size()) {
			break
		}
	}
	return all
}

// merged returns a schema with the keywords of both, and the properties of both.
func merged(first, second Object) Object {
	both := Object{}
	maps.Copy(both, first)
	maps.Copy(both, second)
	if first.Has("properties") && second.Has("properties") {
		properties := Object{}
		maps.Copy(properties, first.Object("properties"))
		maps.Copy(properties, second.Object("properties"))
		both["properties"] = Encode(properties)
	}
	if first.Has("required") && second.Has("required") {
		both["required"] = Encode(slices.Concat(first.List("required"), second.List("required")))
	}
	return both
}

func with(o Object, key string, value json.RawMessage) Object {
	if o = without(o, key); value != nil {
		o[key] = value
	}
	return o
}

func without(o Object, keys ...string) Object {
	o = maps.Clone(o)
	for _, key := range keys {
		delete(o, key)
	}
	return o
}
