package explore

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

// lastField matches what follows the last separator of a line.
var lastField = regexp.MustCompile(`[^\s,;=:|]*$`)

// stdinHints put each value in a field of JSON, in place of stdin, and on a line after it.
func (e *explorer) stdinHints(values []word, site int) (hints []hint) {
	given, plain := e.Given.Script.Stdin, aimed
	for _, f := range e.fieldValues(given, values, site) {
		hints = append(hints, hintOf(trigger.Field, f.path, f.text, aimed, f.site))
	}
	if json.Valid(given) && len(hints) > 0 {
		plain = guess              // a tool that reads JSON will reject plain words
		for _, w := range values { // which may be keys, if the tool decodes into a map
			hints = append(hints, hintOf(trigger.Field, w.text, "true", likely, w.site))
		}
	}
	text := strings.TrimSpace(string(given))
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	for _, w := range values {
		hints = append(hints, hintOf(trigger.Stdin, "", w.text, plain, w.site))
		if text == "" {
			continue
		}
		hints = append(hints, hintOf(trigger.Line, "", w.text, max(plain, likely), w.site))
		if couldBeInput(lastLine) { // then a copy of it, ending in the value, has the right format
			hints = append(hints, hintOf(trigger.Line, "", lastField.ReplaceAllLiteralString(lastLine, w.text), max(plain, likely), w.site))
		}
	}
	return hints
}

// A fieldValue is JSON for a place in a document.
type fieldValue struct {
	path string
	word
}

// fieldValues fits values to the fields of the tool's structs, and to the keys of a document.
func (e *explorer) fieldValues(document []byte, values []word, site int) (found []fieldValue) {
	const mostKeys = 32
	fields := slices.Clone(e.fields)
	var object map[string]any
	if json.Unmarshal(document, &object) == nil {
		for _, key := range atMost(mostKeys, slices.Sorted(maps.Keys(object))) {
			if !slices.ContainsFunc(fields, func(f program.Field) bool { return strings.EqualFold(f.Path, key) }) {
				fields = append(fields, program.Field{Path: key, Kind: reflect.ValueOf(object[key]).Kind()})
			}
		}
	}
	for _, f := range fields {
		if f.Kind == reflect.Bool {
			found = append(found, fieldValue{f.Path, word{"true", site}})
		}
		for _, w := range append(slices.Clip(values), word{"x", site}, word{"1", site}) {
			if encoded, fits := asJSON(w.text, f.Kind); fits {
				found = append(found, fieldValue{f.Path, word{encoded, w.site}})
			}
		}
	}
	return found
}

// asJSON writes text as the value of a field, if it suits the field's kind.
func asJSON(text string, kind reflect.Kind) (encoded string, fits bool) {
	quoted, _ := json.Marshal(text)
	_, err := strconv.ParseInt(text, 10, 64)
	switch isNumber := err == nil; kind {
	case reflect.String:
		return string(quoted), !isNumber
	case reflect.Slice:
		return "[" + string(quoted) + "]", !isNumber
	default:
		return text, isNumber && (reflect.Int <= kind && kind <= reflect.Float64 || kind == reflect.Interface)
	}
}

// fileHints create a path that a run found missing.
func (e *explorer) fileHints(name string) []hint {
	hints := []hint{hintOf(trigger.File, name, "", aimed, 0), hintOf(trigger.Folder, name, "", likely, 0)}
	if rules.IsSensitivePath(name, "") || rules.IsCredentialName(path.Base(name)) {
		hints = append(hints, hintOf(trigger.Decoy, name, "", aimed, 0))
	}
	values := e.valuesOfAny(flow.File)
	for _, w := range append(slices.Clip(values), word{text: "1"}) {
		hints = append(hints, hintOf(trigger.File, name, w.text, aimed, 0))
	}
	return append(hints, e.settingHints(name, "", values)...)
}

// settingHints add a setting to a file: a field if it is JSON, or else a line.
func (e *explorer) settingHints(name, content string, values []word) (hints []hint) {
	const most = 6
	if content == "" || content[0] == '{' {
		for _, f := range e.fieldValues(nil, values, 0) {
			hints = append(hints, hintOf(trigger.File, name, string(trigger.WithField([]byte(content), f.path, f.text)), aimed, f.site))
		}
	}
	if content != "" && content[0] == '{' {
		return hints
	}
	values = atMost(most, slices.DeleteFunc(slices.Clone(values), func(w word) bool { return !usualName.MatchString(w.text) }))
	for i, key := range values {
		for _, w := range append(slices.Clip(values[i+1:]), word{text: "true"}) {
			line := key.text + "=" + w.text
			hints = append(hints, hintOf(trigger.File, name, strings.TrimPrefix(content+"\n"+line, "\n"), likely, 0))
			if i > 0 && content == "" { // the value before the key may name a section of an INI file
				hints = append(hints, hintOf(trigger.File, name, "["+values[i-1].text+"]\n"+line, likely, 0))
			}
		}
	}
	return hints
}

// entryHints put a file in a folder, named by a word or with it as its ending.
func (e *explorer) entryHints(folder string, r rank) []hint {
	const most = 16
	hints := []hint{hintOf(trigger.File, path.Join(folder, "x"), "", r, 0)}
	for _, w := range e.words {
		name := strings.TrimPrefix(w.text, "*")
		if !fileName.MatchString(name) || len(hints) >= most {
			continue
		}
		hints = append(hints, hintOf(trigger.File, path.Join(folder, name), "", likely, 0))
		if name[0] == '.' {
			hints = append(hints, hintOf(trigger.File, path.Join(folder, "x"+name), "", r, 0))
		}
	}
	return hints
}
