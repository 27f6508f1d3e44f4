package policy

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

// explain rewords an error from decoding valid TOML into a [file]. The decoder's message
// names Go types and may quote a value, so only its line and key are used: the key is
// followed through the type, to the first part that is unknown or else to what it must hold.
func explain(err error) error {
	failed, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := failed.Position()
	wanted := reflect.TypeFor[file]()
	for i, part := range failed.Key() {
		switch fields := fieldsOf(wanted); {
		case wanted.Kind() == reflect.Map:
			wanted = wanted.Elem()
		case fields[part] != nil:
			wanted = fields[part]
		case len(fields) > 0:
			key, known := strings.Join(failed.Key()[:i+1], "."), slices.Sorted(maps.Keys(fields))
			return fmt.Errorf("line %d: unknown key %s; the keys there are %s", line, quote.Shorten(key, 80), strings.Join(known, ", "))
		}
	}
	return fmt.Errorf("line %d: %s", line, howToWrite(wanted))
}

// fieldsOf returns the type under each key of a table. It is empty for any other type.
func fieldsOf(table reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if table.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(table) {
			if key := field.Tag.Get("toml"); key != "" && key != "-" {
				fields[key] = field.Type
			}
		}
	}
	return fields
}

var plainValues = map[reflect.Type]string{
	reflect.TypeFor[string]():            "a string, in quotes",
	reflect.TypeFor[bool]():              "true or false, with no quotes",
	reflect.TypeFor[uint32]():            "a whole number, from 0 to 4294967295",
	reflect.TypeFor[[]string]():          `a list of strings, as in ["one", "two"]`,
	reflect.TypeFor[map[string]string](): `a table of strings, as in {NAME = "value"}`,
}

func howToWrite(t reflect.Type) string {
	switch value, isText := reflect.New(t).Interface().(encoding.TextUnmarshaler); {
	case isText:
		return value.UnmarshalText(nil).Error() // each type in values.go refuses an empty text, and says what it wants
	case plainValues[t] != "":
		return "the value must be " + plainValues[t]
	case t.Kind() == reflect.Slice:
		return howToWrite(t.Elem()) + "; " + howToWrite(reflect.TypeFor[[]string]())
	}
	// Of a table in braces, the decoder gives only the outer key.
	return "this is not a table, or has a wrong value in it; a table's name goes in single brackets, as in [servers.NAME]"
}

// checkCase refuses a key with capitals. The decoder ignores case and configfile does not, so they would read different policies.
func checkCase(document map[string]any, text string) error {
	keys := slices.Sorted(maps.Keys(document))
	servers, _ := document["servers"].(map[string]any)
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

// lineOf places an error that is found after decoding, when the decoder has no positions to
// give. It returns the first line that has a word outside a comment, trying the words in order.
func lineOf(text string, words ...string) int {
	lines := strings.Split(text, "\n")
	for _, word := range words {
		if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.Split(line, "#")[0], word) }); i >= 0 {
			return i + 1
		}
	}
	return 1
}
