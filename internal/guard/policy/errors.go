package policy

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// explain puts the decoder's error in a user's words.
func explain(err error, text string) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		path := first.Key()
		table, keys := reflect.TypeFor[file](), ""
		for i, key := range path {
			if table.Kind() == reflect.Map {
				table = table.Elem()
				continue
			}
			var inner reflect.Type
			if inner, keys = fieldsOf(table, key); inner == nil {
				path = path[:i+1]
				break
			}
			table = inner
		}
		return fmt.Errorf("line %d: unknown key %s; the keys there are %s", line, quote.Shorten(strings.Join(path, "."), 80), keys)
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if failed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := failed.Position()
		return fmt.Errorf("line %d: %s", line, plainly(message))
	}
	return fmt.Errorf("line %d: %s", firstBadLine(text), plainly(message))
}

// fieldsOf returns the type under a key of a table, or nil, and all its keys.
func fieldsOf(table reflect.Type, key string) (inner reflect.Type, all string) {
	var keys []string
	for _, field := range reflect.VisibleFields(table) {
		if name := field.Tag.Get("toml"); name != "" && name != "-" {
			if keys = append(keys, name); name == key {
				inner = field.Type
			}
		}
	}
	return inner, strings.Join(keys, ", ")
}

// firstBadLine is for the errors to which the decoder gives no place.
func firstBadLine(text string) int {
	lines := strings.SplitAfter(text, "\n")
	return 1 + sort.Search(len(lines), func(n int) bool {
		err := toml.Unmarshal([]byte(strings.Join(lines[:n+1], "")), new(file))
		_, isPlaced := errors.AsType[*toml.DecodeError](err)
		return err != nil && !isPlaced
	})
}

func plainly(message string) string {
	if strings.Contains(message, "array table") {
		return "a table's name goes in single brackets, as in [servers.NAME]"
	}
	if !strings.Contains(message, "cannot ") && !strings.Contains(message, "negative") {
		return message
	}
	for _, wanted := range []struct{ goType, words string }{
		{"map[string]string", `a table of strings, as in {NAME = "value"}`}, {"[]", `a list of strings, as in ["one", "two"]`},
		{"uint32", "a whole number, from 0 to 4294967295"}, {"bool", "true or false, with no quotes"}, {"string", "a string, in quotes"},
	} {
		if strings.Contains(message, "type "+wanted.goType) || strings.Contains(message, "in "+wanted.goType) || strings.Contains(message, "an "+wanted.goType) {
			return "the value must be " + wanted.words
		}
	}
	return "the value is of the wrong kind for its key"
}

// checkCase refuses a key with capitals, which this decoder would take and the reader of configs would not.
func checkCase(text string) error {
	var top map[string]any
	_ = toml.Unmarshal([]byte(text), &top) // it has been decoded once already
	keys := slices.Sorted(maps.Keys(top))
	servers, _ := top["servers"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		entry, _ := servers[name].(map[string]any)
		keys = append(keys, slices.Sorted(maps.Keys(entry))...)
	}
	for _, key := range keys {
		if key != strings.ToLower(key) {
			return fmt.Errorf("line %d: unknown key %s; write it as %s", lineOf(text, key), key, strings.ToLower(key))
		}
	}
	return nil
}
