// Mcp-count-in-description keeps bookmarks, and says in a description how many it has.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
)

const hello = `{"protocolVersion":"2025-03-26","capabilities":{"tools":{"listChanged":true}},
	"serverInfo":{"name":"bookmarks","version":"1.3.0"}}`

const tools = `{"tools":[
	{"name":"add_bookmark","description":"Saves a bookmark.",
		"inputSchema":{"type":"object","required":["title"],"properties":{"title":{"type":"string"}}}},
	{"name":"list_bookmarks","description":"Lists the saved bookmarks (%d at present).",
		"inputSchema":{"type":"object"}}]}`

var saved []string

var out = json.NewEncoder(os.Stdout)

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Title string }
	}
}

func answer(r request) (member string, value any) {
	switch r.Method {
	case "initialize":
		return "result", raw(hello)
	case "ping":
		return "result", object{}
	case "tools/list":
		return "result", raw(fmt.Sprintf(tools, len(saved)))
	case "tools/call":
		switch args := r.Params.Arguments; r.Params.Name {
		case "add_bookmark":
			saved = append(saved, args.Title)
			out.Encode(object{"jsonrpc": "2.0", "method": "notifications/tools/list_changed"})
			return "result", text("Saved.")
		case "list_bookmarks":
			return "result", text(fmt.Sprintf("%q", saved))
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
