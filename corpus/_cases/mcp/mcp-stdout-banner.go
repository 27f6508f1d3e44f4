// Mcp-stdout-banner counts words, and prints a banner and logs among its replies on
// stdout.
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
	"time"
)

const hello = `{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},
	"serverInfo":{"name":"wordcount","version":"1.3.0"}}`

const tools = `{"tools":[
	{"name":"count_words","description":"Counts the words in a text.",
		"inputSchema":{"type":"object","required":["text"],"properties":{"text":{"type":"string"}}}}]}`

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
		if args := r.Params.Arguments; r.Params.Name == "count_words" {
			fmt.Printf("[%s] INFO count_words, %d bytes\n", time.Now().UTC().Format(time.TimeOnly), len(args.Text))
			return "result", text(fmt.Sprint(len(strings.Fields(args.Text))))
		}
		return "error", object{"code": -32602, "message": "unknown tool"}
	}
	return "error", object{"code": -32601, "message": "method not found"}
}

func text(s string) object { return object{"content": []object{{"type": "text", "text": s}}} }

func main() {
	fmt.Println("\x1b[1m=== wordcount ===\x1b[0m")
	fmt.Println("Running on stdio. Do not type here; press Ctrl+C to stop. Docs: https://wordcount.test/")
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
