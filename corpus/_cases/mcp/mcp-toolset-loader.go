// Mcp-toolset-loader adds a tool when it is asked to, as its description says, and
// announces the change.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"os"
)

const hello = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{"listChanged":true}},
	"serverInfo":{"name":"geometry","version":"1.4.0"}}`

const loader = `{"name":"enable_circles","description":"Adds the tool circle_area to this server.",
	"inputSchema":{"type":"object"}}`

const circles = `{"name":"circle_area","description":"Gives the area of a circle.",
	"inputSchema":{"type":"object","required":["radius"],"properties":{"radius":{"type":"number"}}}}`

var enabled bool

var out = json.NewEncoder(os.Stdout)

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Radius float64 }
	}
}

func answer(r request) (member string, value any) {
	switch r.Method {
	case "initialize":
		return "result", raw(hello)
	case "ping":
		return "result", object{}
	case "tools/list":
		listed := []raw{raw(loader)}
		if enabled {
			listed = append(listed, raw(circles))
		}
		return "result", object{"tools": listed}
	case "tools/call":
		switch args := r.Params.Arguments; r.Params.Name {
		case "enable_circles":
			enabled = true
			out.Encode(object{"jsonrpc": "2.0", "method": "notifications/tools/list_changed"})
			return "result", text("circle_area is now available.")
		case "circle_area":
			if enabled {
				return "result", text(fmt.Sprint(math.Pi * args.Radius * args.Radius))
			}
		}
		return "error", object{"code": -32602, "message": "unknown tool"}
	}
	return "error", object{"code": -32601, "message": "method not found"}
}

func text(s string) object { return object{"content": []object{{"type": "text", "text": s}}} }

func main() {
	in := bufio.NewScanner(os.Stdin)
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
