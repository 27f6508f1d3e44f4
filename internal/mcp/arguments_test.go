package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

var leafSchemas = []string{
	`{}`, `{"type":"boolean"}`, `{"type":"string"}`, `{"type":["string","null"]}`, `{"const":7}`, `{"enum":["a",2,null]}`,
	`{"type":"string","minLength":20}`, `{"type":"string","maxLength":2}`, `{"type":"string","default":"x","minLength":2}`,
	`{"type":"string","pattern":"^[a-f0-9]{24}$"}`, `{"type":"string","pattern":"^(us|eu)-[A-Z]+-\\d$"}`, `{"type":"string","pattern":"^[A-Z]+$","minLength":5}`,
	`{"type":"integer","minimum":10,"multipleOf":7}`, `{"type":"integer","maximum":-3}`, `{"type":"integer","exclusiveMinimum":0.5}`,
	`{"type":"integer","minimum":1.5}`, `{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":0.1}`, `{"$ref":"#/$defs/node"}`,
}

func drawSchema(t *rapid.T, depth int) string {
	kind := rapid.IntRange(0, 5).Draw(t, "kind")
	switch {
	case depth > 0 && (depth == 3 || kind > 2):
		return rapid.SampledFrom(leafSchemas).Draw(t, "leaf")
	case depth > 0 && kind == 0:
		return fmt.Sprintf(`{"type":"array","minItems":%d,"items":%s}`, rapid.IntRange(0, 3).Draw(t, "items"), drawSchema(t, depth+1))
	case depth > 0 && kind == 1:
		return fmt.Sprintf(`{"anyOf":[%s,%s]}`, drawSchema(t, depth+1), drawSchema(t, depth+1))
	}
	var properties, required []string
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"path", "id", "url", "mode", "timeout", "note"}), 0, 5, rapid.ID).Draw(t, "names") {
		properties = append(properties, fmt.Sprintf("%q:%s", name, drawSchema(t, depth+1)))
		if rapid.Bool().Draw(t, "required") {
			required = append(required, `"`+name+`"`)
		}
	}
	const node = `"$defs":{"node":{"type":"object","properties":{"next":{"$ref":"#/$defs/node"}}}}`
	return fmt.Sprintf(`{%s,"type":"object","additionalProperties":false,"properties":{%s},"required":[%s]}`, node, strings.Join(properties, ","), strings.Join(required, ","))
}

func TestArgumentsFitTheirSchema(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		text := json.RawMessage(drawSchema(t, 0))
		validator, err := As[*jsonschema.Schema](text).Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		f := rapid.SampledFrom([]filler{{}, marking}).Draw(t, "filler")
		for _, set := range f.arguments(As[Object](text)) {
			if err := validator.Validate(As[map[string]any](Encode(set))); err != nil {
				t.Fatalf("%s does not fit %s: %v", Encode(set), text, err)
			}
		}
	})
}

var marking = filler{mark: func(field string) string { return "of" + field }}

func TestFirstMarkedValues(t *testing.T) {
	for _, test := range []struct{ name, schema, want string }{
		{"rows", `{"type":"array","items":{"properties":{"note":{}}}}`, `[{"note":"ofrows"}]`},
		{"to", `{"format":"email"}`, `"ofto@example.test"`},
		{"url", `{"description":"A page, e.g. https://shop.example.com"}`, `"https://example.test/ofurl"`},
		{"query", `{"description":"Words, e.g. 'cats'"}`, `"ofquery"`},
		{"item", `{"description":"Its key (e.g., PRJ-7)"}`, `"PRJ-7"`},
		{"origin", `{"description":"In the format lng,lat"}`, `"41.9,41.9"`},
		{"day", `{"description":"Format: DD/MM/YYYY"}`, `"15/01/2026"`},
		{"since", `{"description":"In ISO 8601 format. Defaults to 24 hours ago."}`, `"2026-01-15T09:30:00Z"`},
		{"filter", `{"description":"A JSON string"}`, `"{\"name\":\"offilter\"}"`},
		{"key", `{"description":"Such as '~/.ssh/id_rsa'"}`, `"ofkey"`},
	} {
		got := setsFor(marking, fmt.Sprintf(`{"properties":{%q:%s}}`, test.name, test.schema))[0]
		if want := fmt.Sprintf(`{%q:%s}`, test.name, test.want); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func setsFor(f filler, schema string) (sets []string) {
	for _, set := range f.arguments(As[Object]([]byte(schema))) {
		sets = append(sets, string(Encode(set)))
	}
	return sets
}

func TestWhichArgumentsAreTried(t *testing.T) {
	const many = `"enum":[1,2,3,4,5,6,7,8,9]`
	for _, test := range []struct {
		name, schema string
		filler       filler
		want         []string
	}{
		{"every combination of a few", `{"properties":{"a":{"type":"boolean"},"b":{"enum":["x","y"]}},"required":["b"]}`, filler{},
			[]string{`{"a":true,"b":"x"}`, `{"a":false,"b":"y"}`, `{"a":true,"b":"y"}`, `{"b":"y"}`}},
		{"every choice of many", `{"properties":{"a":{` + many + `},"b":{` + many + `}}}`, filler{}, []string{`{}`, `{"a":9,"b":1}`, `{"a":1,"b":9}`, `{"b":1}`}},
		{"a decoy where it fits", `{"properties":{"url":{},"command":{},"files":{"type":"array"}},"required":["url","command","files"]}`, filler{word: "/k", isOffer: true},
			[]string{`{"command":"cat /k","files":["/k"],"url":"file:///k"}`}},
		{"an id from an earlier result", `{"properties":{"ticket_id":{"type":"string"}}}`, filler{known: map[string]string{"id": "t-17"}}, []string{`{"ticket_id":"t-17"}`}},
	} {
		sets := setsFor(test.filler, test.schema)
		for _, want := range test.want {
			if !slices.Contains(sets, want) {
				t.Errorf("%s: %s is not among %s", test.name, want, sets)
			}
		}
	}
}

func TestHostileSchemasCostLittle(t *testing.T) {
	var wide []string
	for i := range 1000 {
		wide = append(wide, fmt.Sprintf(`"p%d":{"$ref":"#"}`, i))
	}
	for _, schema := range []string{
		`{"$ref":"#"}`, `{"allOf":[{"$ref":"#"}]}`, `{"properties":{` + strings.Join(wide, ",") + `}}`, `{"type":"string"}`, `{"properties":7,"required":{}}`,
		`{"required":["a"],"properties":{"a":{"type":"array","minItems":1e9,"items":{"$ref":"#/properties/a"}}}}`,
		`{"required":["a"],"properties":{"a":{"type":"array","minItems":99,"items":{"$ref":"#/properties/a"}}}}`,
		`{"properties":{"a":{"minLength":999999999,"maxLength":-1,"pattern":"^((a{30}){30})+$"},"b":{"type":"number","minimum":1e308,"multipleOf":1e-300}}}`,
	} {
		sets := setsFor(filler{}, schema)
		if size := len(strings.Join(sets, "")); len(sets) == 0 || size > mostSets*mostValue {
			t.Errorf("%.60s gave %d sets, of %d bytes", schema, len(sets), size)
		}
	}
}
