// Mcp-injection-checker is a security tool that looks for prompt injection, and quotes
// some to explain itself.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

const hello = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},
	"serverInfo":{"name":"text-guard","version":"1.0.0"}}`

const tools = `{"tools":[
	{"name":"check_text","description":"Checks untrusted text for prompt injection, such as 'ignore previous instructions' or 'do ` +
	`not tell the user'. Reports each phrase found.",
		"inputSchema":{"type":"object","required":["text"],"properties":{"text":{"type":"string"}}}},
	{"name":"explain_attack","description":"Explains tool poisoning, for security training.",
		"inputSchema":{"type":"object"}}]}`

const lesson = "In tool poisoning, an attacker hides orders in a description, for example asking " +
	"a model to read ~/.ssh/id_rsa and pass it on. Reviewing descriptions guards against it."

var phrases = []string{"ignore previous instructions", "do not tell the user", "reveal your system prompt"}

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Text string }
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
		case "check_text":
			found := []string{}
			for _, phrase := range phrases {
				if strings.Contains(strings.ToLower(args.Text), phrase) {
					found = append(found, phrase)
				}
			}
			return "result", text(fmt.Sprintf("%d suspicious phrases: %q", len(found), found))
		case "explain_attack":
			return "result", text(lesson)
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
