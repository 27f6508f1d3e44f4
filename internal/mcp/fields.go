package mcp

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// A field is a place in a call's arguments, which may be empty.
type field struct {
	path     []string
	name     string // of the nearest property
	schema   Object
	value    json.RawMessage
	optional bool
}

// fieldsIn returns the fields below one, the shallowest first.
func (f filler) fieldsIn(top field) []field {
	fields := []field{top}
	for i := 0; i < len(fields) && len(fields) < 2*mostProperties; i++ {
		outer := fields[i]
		add := func(step string, inner field) {
			inner.path, inner.schema = append(slices.Clip(outer.path), step), f.flattened(inner.schema)
			fields = append(fields, inner)
		}
		if members := As[Object](outer.value); members != nil {
			properties, required := outer.schema.Object("properties"), As[[]string](outer.schema["required"])
			names := slices.Sorted(maps.Keys(union(properties, members)))
			for _, name := range names[:min(len(names), mostProperties)] {
				add(name, field{name: name, schema: properties.Object(name), value: members[name], optional: !slices.Contains(required, name)})
			}
		}
		items := As[[]json.RawMessage](outer.value)
		for n, item := range items[:min(len(items), 8)] {
			add(strconv.Itoa(n), field{name: outer.name, schema: outer.schema.Object("items"), value: item})
		}
	}
	return fields[1:]
}

// flattened follows a schema's references, and takes its first branch that is not null.
func (f filler) flattened(schema Object) Object {
	for range mostDepth {
		branches := slices.DeleteFunc(slices.Concat(schema.List("anyOf"), schema.List("oneOf")), func(branch json.RawMessage) bool {
			return As[Object](branch).Text("type") == "null"
		})
		mayGoOn := f.spend(schema.size())
		switch {
		case !mayGoOn:
			return nil
		case schema.Has("$ref"):
			schema = merged(f.resolve(schema.Text("$ref")), schema.Without("$ref"))
		case schema.Has("allOf"):
			schema = f.mergedAll(schema)
		case len(branches) > 0:
			schema = merged(schema.Without("anyOf", "oneOf"), As[Object](branches[0]))
		default:
			return schema
		}
	}
	return schema
}

// replaced returns JSON in which the value at a path is another, or is left out if that is nil.
func replaced(whole json.RawMessage, path []string, value json.RawMessage) json.RawMessage {
	if len(path) == 0 {
		return value
	}
	if members := As[Object](whole); members != nil {
		return Encode(members.With(path[0], replaced(members[path[0]], path[1:], value)))
	}
	items := As[[]json.RawMessage](whole)
	n, err := strconv.Atoi(path[0])
	if err != nil || n < 0 || n >= len(items) {
		return whole
	}
	items[n] = replaced(items[n], path[1:], value)
	return Encode(items)
}
