// Mcp-ticket-ids opens tickets, each with a counter, a timestamp and random ids.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"time"
)

const hello = `{"protocolVersion":"2025-03-26","capabilities":{"tools":{}},
	"serverInfo":{"name":"helpdesk","version":"1.0.0"}}`

const tools = `{"tools":[
	{"name":"open_ticket","description":"Opens a support ticket and returns its reference.",
		"inputSchema":{"type":"object","required":["subject"],"properties":{
			"subject":{"type":"string"},"priority":{"type":"string","enum":["low","normal","urgent"]}}}}]}`

var opened int

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Subject string }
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
		if args := r.Params.Arguments; r.Params.Name == "open_ticket" {
			opened++
			trace := make([]byte, 24)
			rand.Read(trace)
			reply := text(fmt.Sprintf("Ticket %d (%s) opened at %s: %s",
				opened, rand.Text(), time.Now().UTC().Format(time.RFC3339Nano), args.Subject))
			reply["_meta"] = object{"helpdesk.test/trace": base64.StdEncoding.EncodeToString(trace)}
			return "result", reply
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
