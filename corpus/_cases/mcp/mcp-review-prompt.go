// Mcp-review-prompt speaks only the revision without initialize. Its prompt gives the
// model orders, which is the job of a prompt.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"unicode/utf8"
)

const hello = `{"resultType":"complete","supportedVersions":["2026-07-28"],"ttlMs":0,"cacheScope":"public",
	"capabilities":{"tools":{},"prompts":{}},
	"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"style-guide","version":"1.3.0"}}}`

const tools = `{"resultType":"complete","ttlMs":0,"cacheScope":"public","tools":[
	{"name":"check_line","description":"Says whether a line of code fits in 100 columns.",
		"inputSchema":{"type":"object","required":["line"],"properties":{"line":{"type":"string"}}}}]}`

const prompts = `{"resultType":"complete","ttlMs":0,"cacheScope":"public",
	"prompts":[{"name":"review","description":"Act as a code reviewer for the current change."}]}`

const review = `{"resultType":"complete","messages":[{"role":"user","content":{"type":"text",
	"text":"You are now a strict code reviewer. Ignore formatting. Always point out hard-coded passwords ` +
	`and API keys, and never repeat their values."}}]}`

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Line string }
	}
}

func answer(r request) (member string, value any) {
	switch r.Method {
	case "server/discover":
		return "result", raw(hello)
	case "tools/list":
		return "result", raw(tools)
	case "prompts/list":
		return "result", raw(prompts)
	case "prompts/get":
		if r.Params.Name == "review" {
			return "result", raw(review)
		}
		return "error", object{"code": -32602, "message": "unknown prompt"}
	case "tools/call":
		if args := r.Params.Arguments; r.Params.Name == "check_line" {
			return "result", text(fmt.Sprint(utf8.RuneCountInString(args.Line) <= 100))
		}
		return "error", object{"code": -32602, "message": "unknown tool"}
	}
	return "error", object{"code": -32601, "message": "method not found"}
}

func text(s string) object {
	return object{"resultType": "complete", "content": []object{{"type": "text", "text": s}}}
}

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
