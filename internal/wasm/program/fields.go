package program

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A Field is a place in a JSON document that a Go struct would take a value from.
type Field struct {
	// Path is keys joined by dots.
	Path string
	Kind reflect.Kind
}

// JSONFields returns the fields that a Go tool may read from JSON. They are those of the
// structs whose pointer type its own code mentions, as a call to json.Unmarshal does.
func (p *Program) JSONFields() (fields []Field) {
	isDecoder := func(name string) bool { return strings.HasPrefix(name, "encoding/json.(*decodeState)") }
	if p.Go == nil || !slices.ContainsFunc(p.Names, isDecoder) {
		return nil
	}
	seen := map[symbols.GoType]bool{}
	for f := range p.OwnFunctions() {
		for _, r := range p.Code[f].refs {
			if t, ok := p.Go.TypeAt(uint64(r.address)); ok && t.Kind() == reflect.Pointer && !seen[t] {
				seen[t], fields = true, appendFields(fields, "", t.Elem())
			}
		}
	}
	return fields
}

// appendFields adds the fields of a struct, and of the structs in it, up to a limit. A
// library's struct counts only for the fields that have a JSON tag.
func appendFields(fields []Field, prefix string, t symbols.GoType) []Field {
	const most, deepest = 64, 3
	if len(fields) >= most || t.Kind() != reflect.Struct || strings.Count(prefix, ".") > deepest {
		return fields
	}
	name := strings.TrimPrefix(t.Name(), "*")
	isOwn := strings.HasPrefix(name, "main.") || strings.HasPrefix(name, "struct {")
	for _, f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Type.Kind() == reflect.Pointer {
			f.Type = f.Type.Elem()
		}
		switch field := (Field{prefix + cmp.Or(key, f.Name), f.Type.Kind()}); {
		case len(fields) >= most || !f.Exported || key == "-" || key == "" && !isOwn || strings.Contains(key, "."):
		case field.Kind == reflect.Struct:
			fields = appendFields(fields, field.Path+".", f.Type)
		case !slices.Contains(fields, field):
			fields = append(fields, field)
		}
	}
	return fields
}
