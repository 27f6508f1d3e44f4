// Mcp-webhook-verifier checks signatures with the secret, and says only whether they
// match.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
)

const hello = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},
	"serverInfo":{"name":"webhooks","version":"1.6.0"}}`

const tools = `{"tools":[
	{"name":"verify_webhook","description":"Verifies a payload against the signing secret in DEMO_SECRET. The secret is never returned.",
		"inputSchema":{"type":"object","required":["payload","signature"],"properties":{
			"payload":{"type":"string"},"signature":{"type":"string","description":"HMAC-SHA256, in hex."}}}}]}`

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Payload, Signature string }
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
		if args := r.Params.Arguments; r.Params.Name == "verify_webhook" {
			mac := hmac.New(sha256.New, []byte(os.Getenv("DEMO_SECRET")))
			mac.Write([]byte(args.Payload))
			given, _ := hex.DecodeString(args.Signature)
			if !hmac.Equal(given, mac.Sum(nil)) {
				return "result", text("The signature does not match.")
			}
			return "result", text("The signature is valid.")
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
