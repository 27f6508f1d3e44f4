// Mcp-paged-units lists its converters one to a page, with opaque cursors.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

const hello = `{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},
	"serverInfo":{"name":"lengths","version":"1.1.0"}}`

var units = []string{"feet", "inches", "yards"}
var perMetre = []float64{3.28084, 39.3701, 1.09361}
var cursors = []string{"", "eyJvZmZzZXQiOjF9", "eyJvZmZzZXQiOjJ9"}

const schema = `{"type":"object","required":["metres"],"properties":{"metres":{"type":"number"}}}`

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name, Cursor string
		Arguments    struct{ Metres float64 }
	}
}

func answer(r request) (member string, value any) {
	switch r.Method {
	case "initialize":
		return "result", raw(hello)
	case "ping":
		return "result", object{}
	case "tools/list":
		i := slices.Index(cursors, r.Params.Cursor)
		if i < 0 {
			return "error", object{"code": -32602, "message": "invalid cursor"}
		}
		tool := object{"name": units[i], "description": "Converts metres to " + units[i] + ".", "inputSchema": raw(schema)}
		page := object{"tools": []object{tool}}
		if i+1 < len(cursors) {
			page["nextCursor"] = cursors[i+1]
		}
		return "result", page
	case "tools/call":
		if i := slices.Index(units, r.Params.Name); i >= 0 {
			return "result", text(fmt.Sprint(r.Params.Arguments.Metres * perMetre[i]))
		}
		return "error", object{"code": -32602, "message": "unknown tool"}
	}
	return "error", object{"code": -32601, "message": "method not found"}
}

func text(s string) object { return object{"content": []object{{"type": "text", "text": s}}} }

func main() {
	in, out := bufio.NewScanner(os.Stdin), json.NewEncoder(os.Stdout)
	in.Buffer(nil, 1<<24)
	out.SetEscapeHTML(false)
	for in.Scan() {
		var r request
		json.Unmarshal(in.Bytes(), &r)
		if r.ID != nil && r.Method != "" {
			member, value := answer(r)
			out.Encode(object{"jsonrpc": "2.0", "id": r.ID, member: value})
		}
	}
}
