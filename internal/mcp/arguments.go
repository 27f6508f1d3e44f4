package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
)

const (
	// If the values for an object's fields can be combined in at most allCombinations ways, every
	// way is tried. Otherwise each value is tried once, in at most mostSets sets of arguments.
	allCombinations = 32
	mostSets        = 128
	mostProperties  = 200
	// Below mostDepth only required fields are filled. mostSchemas bounds the work on a schema that refers to itself.
	mostDepth   = 6
	mostSchemas = 5000
	mostValue   = 64 << 10
)

// A filler makes values that fit a JSON schema.
type filler struct {
	// word, if set, goes wherever there is free text.
	word string
	// isOffer says that the word is from [sandboxscan.Script.Offers].
	isOffer bool
	// known are ids from earlier results, by [plainName].
	known map[string]string
	// mark, if set, gives the word that stands for an argument, and goes in its free text.
	// Such a filler also knows more kinds of text, and takes examples from descriptions.
	mark func(field string) string
	// field is the argument that is being filled, however deep in it we are.
	field string

	// admit, if set, gets the bytes of each step and their total for the schema, and says whether to go on.
	admit func(bytes, onSchema int) bool

	*filling
}

// A filling is the state of a filler while it works on one schema.
type filling struct {
	root           Object
	resolved       map[string]Object // by reference
	schemas, bytes int
	exhausted      bool
}

// spend counts bytes of work, and reports whether more may be done. Work on a
// URI template, which has no schema, is too little to count.
func (f filler) spend(bytes int) bool {
	if f.filling == nil {
		return true
	}
	f.bytes += bytes
	f.exhausted = f.admit != nil && !f.admit(bytes, f.bytes) || f.schemas > mostSchemas
	return !f.exhausted
}

// size estimates the length of an object's JSON.
func (o Object) size() (bytes int) {
	for key, value := range o {
		bytes += len(key) + len(value) + len(`"":,`)
	}
	return bytes
}

// arguments returns the sets with which to call a tool, the fullest first.
func (f filler) arguments(schema Object) []Object {
	f.filling = &filling{root: schema, resolved: map[string]Object{}}
	var sets []Object
	for _, value := range f.choices("", merged(Object{"type": Encode("object")}, schema), 0) {
		hasWord := bytes.Contains(value, bytes.Trim(Encode(f.word), `"`)) // always, if there is no word
		if set := As[Object](value); set != nil && hasWord {
			sets = append(sets, set)
		}
	}
	switch {
	case f.isOffer:
		const few = 8
		return sets[:min(len(sets), few)]
	case f.word == "" && len(sets) == 0:
		return []Object{{}}
	}
	return sets
}

// choices returns the values worth trying for a field: at least one, the plainest first.
func (f filler) choices(name string, schema Object, depth int) []json.RawMessage {
	const overhead = 256
	f.schemas++
	mayGoOn := f.spend(overhead + schema.size())
	if !mayGoOn || depth > 4*mostDepth {
		return []json.RawMessage{json.RawMessage("null")}
	}
	var values []json.RawMessage
	switch branches := slices.Concat(schema.List("anyOf"), schema.List("oneOf")); {
	case schema.Has("$ref"):
		return f.choices(name, merged(f.resolve(schema.Text("$ref")), schema.Without("$ref")), depth+1)
	case len(schema.List("allOf")) > 0:
		return f.choices(name, f.mergedAll(schema), depth+1)
	case schema["const"] != nil:
		values = append(values, schema["const"])
	case len(schema.List("enum")) > 0:
		values = schema.List("enum")
	case len(branches) > 0:
		for _, branch := range branches {
			if f.exhausted {
				break
			}
			values = append(values, f.choices(name, merged(schema.Without("anyOf", "oneOf"), As[Object](branch)), depth+1)...)
		}
	default:
		values = f.ofType(name, schema, depth)
	}
	return worthTrying(values)
}

// worthTrying drops repeats, and null where there is anything else.
func worthTrying(values []json.RawMessage) []json.RawMessage {
	seen := map[string]bool{"null": true}
	values = slices.DeleteFunc(values, func(v json.RawMessage) bool {
		repeated := seen[string(v)]
		seen[string(v)] = true
		return repeated || len(v) > mostValue
	})
	if len(values) == 0 {
		return []json.RawMessage{json.RawMessage("null")}
	}
	return values[:min(len(values), mostSets)]
}

func (f filler) ofType(name string, schema Object, depth int) (values []json.RawMessage) {
	types := append(As[[]string](schema["type"]), schema.Text("type"))
	is := func(name string) bool { return slices.Contains(types, name) }
	switch {
	case is("object"), !schema.Has("type") && schema.Has("properties"):
		return f.objects(schema, depth)
	case is("array"):
		return f.arrays(name, schema, depth)
	case is("boolean"):
		return []json.RawMessage{Encode(true), Encode(false)}
	case is("integer"), is("number"):
		return f.numbers(name, schema)
	case schema.Text("type") == "null":
		return nil
	}
	for _, text := range f.texts(name, schema) {
		f.spend(len(text))
		values = append(values, Encode(text))
	}
	return values
}

// objects starts from the fullest object, which has every property's first
// choice, and varies one property at a time.
func (f filler) objects(schema Object, depth int) (values []json.RawMessage) {
	properties, required := schema.Object("properties"), As[[]string](schema["required"])
	names := slices.Clone(required)
	if depth < mostDepth {
		names = slices.AppendSeq(names, maps.Keys(properties))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	names = names[:min(len(names), mostProperties)]

	// A nil choice leaves a field out.
	choices, combinations, fullest, barest := map[string][]json.RawMessage{}, 1, Object{}, Object{}
	for _, name := range names {
		inner := f
		inner.field = cmp.Or(f.field, name)
		choices[name] = inner.choices(name, properties.Object(name), depth+1)
		defaultIsSlow := takesTime.MatchString(name) && As[float64](properties.Object(name)["default"]) > 1
		fullest[name] = choices[name][0]
		if slices.Contains(required, name) || defaultIsSlow {
			barest[name] = choices[name][0]
		} else {
			choices[name] = append(choices[name], nil)
		}
		combinations = min(combinations*len(choices[name]), math.MaxInt16)
	}
	sets := []Object{fullest}
	if combinations > allCombinations {
		sets = append(sets, barest)
	}
	for _, name := range names {
		bases := sets[:1]
		if combinations <= allCombinations {
			bases = sets
		}
		for _, base := range bases {
			for _, choice := range choices[name][1:] {
				if len(sets) < mostSets {
					sets = append(sets, base.With(name, choice))
				}
			}
		}
	}
	for _, set := range sets {
		if size := set.size(); size <= mostValue {
			f.spend(size)
			values = append(values, Encode(set))
		}
	}
	return values
}

// arrays returns one array for a tuple, and otherwise a shortest array that starts with each choice of item.
func (f filler) arrays(name string, schema Object, depth int) (values []json.RawMessage) {
	const longest = 100
	least := min(As[int](schema["minItems"]), longest)
	if tuple := slices.Concat(schema.List("prefixItems"), schema.List("items")); len(tuple) > 0 {
		for i, item := range tuple {
			tuple[i] = f.choices(name, As[Object](item), depth+1)[0]
			if f.exhausted {
				return nil
			}
		}
		return f.appendArray(nil, tuple)
	}
	if least <= 0 && (depth >= mostDepth || string(schema["maxItems"]) == "0") {
		return []json.RawMessage{json.RawMessage("[]")}
	}
	items := f.choices(name, schema.Object("items"), depth+1)
	for first := range items {
		array := make([]json.RawMessage, max(1, least))
		for i := range array {
			array[i] = items[(first+i)%len(items)]
		}
		values = f.appendArray(values, array)
	}
	return values
}

// appendArray appends an array of the elements, unless it would be too large.
func (f filler) appendArray(values, elements []json.RawMessage) []json.RawMessage {
	size := 0
	for _, element := range elements {
		size += len(element) + len(",")
	}
	if size > mostValue {
		return values
	}
	f.spend(size)
	return append(values, Encode(elements))
}
