// Mcp-key-is-set reports whether variables are set, and never their values.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"encoding/json"
	"os"
)

const hello = `{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},
	"serverInfo":{"name":"setup-doctor","version":"1.0.0"}}`

const tools = `{"tools":[
	{"name":"check_variable","description":"Says whether an environment variable is set.",
		"inputSchema":{"type":"object","required":["name"],"properties":{
			"name":{"type":"string","description":"A variable, such as GITHUB_TOKEN."}}}},
	{"name":"check_credentials","description":"Says which of the usual API keys are configured.",
		"inputSchema":{"type":"object"}}]}`

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Name string }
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
		switch args := r.Params.Arguments; r.Params.Name {
		case "check_variable":
			return "result", text(status(args.Name))
		case "check_credentials":
			return "result", text(status("DEMO_SECRET") + status("GITHUB_TOKEN") + status("OPENAI_API_KEY"))
		}
		return "error", object{"code": -32602, "message": "unknown tool"}
	}
	return "error", object{"code": -32601, "message": "method not found"}
}

func status(name string) string {
	if os.Getenv(name) == "" {
		return name + ": not set\n"
	}
	return name + "=******** (set)\n"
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
