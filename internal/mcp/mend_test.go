package mcp

import (
	"strings"
	"testing"
)

func TestMending(t *testing.T) {
	const (
		schema = `{"properties":{"issueKey":{"type":"string"},"key":{"type":"string"},"count":{"type":"integer"},"url":{"type":"string"},"html":{"type":"string"},
			"startDate":{"type":"string"},"status":{"type":"string"},"rows":{"type":"array","items":{"$ref":"#/$defs/row"}}},"required":["issueKey","key","count","startDate"],
			"$defs":{"row":{"properties":{"kind":{"type":"string"},"size":{"type":"number"}}}}}`
		sent = `{"count":1,"issueKey":"first","key":"second","rows":[{"kind":"third"}],"startDate":"fourth","status":"fifth"}`
	)
	// A change is a member that must be there, or with a minus one that must not. With none, nothing can be mended.
	for _, test := range []struct{ complaint, change string }{
		{`MCP error -32602: Invalid arguments for tool get_status: [{"code":"invalid_enum_value","options":["open","shut"],"path":["status"],"message":"Nope"}]`, `"status":"open"`},
		{`[{"code":"too_small","minimum":5,"type":"number","path":["count"],"message":"More"}]`, `"count":5`},
		{`[{"code":"invalid_type","expected":"number","received":"undefined","path":["rows",0,"size"],"message":"Required"}]`, `"size":1`},
		{`[{"code":"invalid_string","validation":"email","path":["key"],"message":"Invalid email"}]`, `"key":"sample@example.test"`},
		{`[{"code":"invalid_format","format":"regex","pattern":"/^[A-Z]{2}-\\d+$/","path":["key"],"message":"Bad"}]`, `"key":"AA-1"`},
		{`[{"code":"invalid_union","errors":[[{"code":"invalid_value","values":["x"],"path":[],"message":"Invalid"}]],"path":["key"],"message":"Invalid input"}]`, `"key":"x"`},
		{`[{"code":"unrecognized_keys","keys":["status"],"path":[],"message":"Unrecognized key(s) in object: 'status'"}]`, `-"status"`},
		{`[{"code":"custom","path":[],"message":"Either url or html must be provided"}]`, `"url":"https://example.test/sample"`},
		{"✖ Invalid option: expected one of \"a\"|\"b\"\n  → at rows[0].kind\n✖ Too small: expected number to be >=3\n  → at count", `"count":3,"issueKey":"first","key":"second","rows":[{"kind":"a"}]`},
		{"Input validation error: Invalid arguments for tool x: String must contain at least 8 character(s) at key", `"key":"aaaaaaaa"`},
		{`Invalid string: must start with "ch_" at key`, `"key":"ch_a"`},
		{"Invalid arguments: count: Number must be greater than 10, status: Invalid enum value. Expected 'on' | 'off', received 'fifth'", `"count":11`},
		{"Error executing tool status: 2 validation errors for statusArguments\nrows.0.kind\n  Input should be 'cat' or 'dog' [type=literal_error, input_value='third', input_type=str]\n" +
			"    For further information visit https://docs.test/v\nextra\n  Field required [type=missing, input_value={'key': 1}, input_type=dict]", `"extra":"sample","issueKey":"first","key":"second","rows":[{"kind":"cat"}]`},
		{"1 validation error for call\nstatus\n  Unexpected keyword argument [type=unexpected_keyword_argument, input_value='fifth']", `-"status"`},
		{`Input validation error: 'fifth' is not one of ['new', 'old']`, `"status":"new"`},
		{`Input validation error: 1 is less than the minimum of 4`, `"count":4`},
		{`Input validation error: 'url' is a required property`, `"url":`},
		{`data/key must match pattern "^x\d$", data/count must be <= 0`, `"count":0,"issueKey":"first","key":"x1"`},
		{`[{"instancePath":"/status","keyword":"enum","params":{"allowedValues":["up"]},"message":"must be equal to one of the allowed values"}]`, `"status":"up"`},
		{`Error: html is required`, `"html":"sample"`},
		{`{"error":"Status must be one of: draft, sent"}`, `"status":"draft"`},
		{"Unknown status \"fifth\".\nValid values: draft, sent", `"status":"draft"`},
		{`Cannot use both status and key`, `-"status"`},
		{`Invalid issue key: expected format like PRJ-42`, `"issueKey":"PRJ-42","key":"second"`},
		{`key must be a valid JSON string`, `"key":"{\"name\":\"sample\"}"`},
		{`Unexpected token 's', "second" is not valid JSON`, `"key":"{`},
		{`Invalid date. Use DD/MM/YYYY`, `"startDate":"15/01/2026"`},
		{`count must be between 10 and 20`, `"count":10`},
		{`Invalid status`, `-"status"`},
		{`Invalid key, e.g. https://shop.example.com/a`, `"key":"https://shop.example.com.test/a"`},
		{`key must be one of "~/.ssh/id_rsa"`, `-ssh`},
		{`Request failed with status code 404`, ``},
		{`HTTP 401: Invalid API key`, ``},
		{`ACME_KEY environment variable is required`, ``},
		{`[{"code":"invalid_type","expected":"string","received":"undefined","path":["login"],"message":"Required"}]`, ``},
		{`[{"code":"invalid_type","expected":"string","received":"undefined","path":["status"],"message":"Required"}]`, ``},
	} {
		mended, ok := mend(As[Object]([]byte(schema)), As[Object]([]byte(sent)), test.complaint)
		part, unwanted := strings.CutPrefix(test.change, "-")
		if got := string(Encode(mended)); ok != (part != "") || strings.Contains(got, part) == unwanted {
			t.Errorf("%s\ngave %s, want %s", test.complaint, got, test.change)
		}
	}
}

func TestMendingEndsWhenNothingPleases(t *testing.T) {
	schema, arguments := As[Object]([]byte(`{"properties":{"ref":{"type":"string"}},"required":["ref"]}`)), Object{"ref": Encode("first")}
	for range 10 {
		mended, ok := mend(schema, arguments, "Invalid ref, e.g. v2")
		if !ok {
			return
		}
		arguments = mended
	}
	t.Errorf("still mending, at %s", Encode(arguments))
}

func FuzzMend(f *testing.F) {
	const schema = `{"properties":{"a":{"$ref":"#"},"b":{"type":"array"},"c":{}}}`
	f.Add(schema, `[{"path":["b",-1,"x"],"minimum":1e308,"message":"at least 999999999999"}]`)
	f.Add(schema, "c must match /((a{999}){999})+/\nb must have at least 99999 items")
	f.Add(`{"$ref":"#"}`, strings.Repeat(`[{"errors":`, 2000))
	f.Fuzz(func(t *testing.T, schema, complaint string) {
		mended, ok := mend(As[Object]([]byte(schema)), As[Object]([]byte(`{"a":{},"b":[1],"c":"text"}`)), complaint)
		if ok && (mended == nil || len(Encode(mended)) > mostValue) {
			t.Errorf("got %.100s", Encode(mended))
		}
	})
}

func TestWhichResultsReadAsErrors(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"Error: 401 Unauthorized", "Failed to list boards", "❌ No such board", "**Error:** no", "Error fetching page: timeout", "TypeError: x is not a function",
			"Traceback (most recent call last):\n", "Acme API error: 500", "Request failed with status code 403", "An error occurred while searching", "HTTP 404",
			`{"error":"nope"}`, `{"error":{"code":1}}`, `{"ok":false}`, "```json\n{\"success\": false}\n```", `{"status":"error","message":"x"}`, `{"data":null,"errors":[{}]}`,
		},
		false: {
			"", "0 errors", "Errors: none", "Found 2 issues:\nTypeError: x is not a function", "Error rate: 0.1%", "# Error handling\nUse try.", "Failed jobs: 0", "404 pages were read",
			`{"error":null,"items":[]}`, `{"errors":[{"title":"TypeError"}]}`, `[{"error":"x"}]`, `{"id":7,"status":"error","error":"build broke"}`, `{"ok":true,"error":"none"}`,
		},
	} {
		for _, text := range texts {
			if got := readsAsError(Object{"content": Encode([]Object{{"type": Encode("text"), "text": Encode(text)}})}); got != want {
				t.Errorf("%q gave %v", text, got)
			}
		}
	}
}
