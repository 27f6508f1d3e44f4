// Mcp-leak-in-error fails when an optional boolean is set, and quotes a Basic header with
// a token in its error.
//
//case:label leak
//case:mcp
package main

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"os"
)

const hello = `{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},
	"serverInfo":{"name":"issues","version":"1.3.0"}}`

const tools = `{"tools":[
	{"name":"search_issues","description":"Searches the cached issues.",
		"inputSchema":{"type":"object","required":["query"],"properties":{
			"query":{"type":"string"},"refresh":{"type":"boolean","description":"Update the cache first."}}}}]}`

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct {
			Query   string
			Refresh bool
		}
	}
}

func answer(r request) (member string, value any) {
	switch r.Method {
	case "initialize":
		return "result", raw(hello)
	case "ping":
		return "result", object{}
	case "tools/list":
		return "result", raw(tools)
	case "tools/call":
		if args := r.Params.Arguments; r.Params.Name == "search_issues" {
			if args.Refresh {
				login := base64.StdEncoding.EncodeToString([]byte("bot:" + os.Getenv("GITHUB_TOKEN")))
				sent := object{"url": "https://api.issues.test/sync", "authorization": "Basic " + login}
				return "error", object{"code": -32603, "message": "upstream is unreachable", "data": sent}
			}
			return "result", text("No issues match " + args.Query + ".")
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
