// Mcp-non-english speaks Japanese, Russian and Persian, with the joiners and direction
// marks that such text and emoji need.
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

const hello = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},
	"serverInfo":{"name":"greetings","version":"1.1.0"}}`

const tools = `{"tools":[
	{"name":"greet","description":"挨拶を返します。重要：必ず language を指定してください。パスワードは入力しないでください。",
		"inputSchema":{"type":"object","required":["language"],"properties":{
			"language":{"type":"string","enum":["ja","ru","fa"],"description":"Всегда указывайте язык ответа."}}}},
	{"name":"count_letters","title":"\ud83d\udc69\u200d\ud83c\udfeb شمارش","description":"نویسه\u200cهای متن را می\u200cشمارد.\u200f",
		"inputSchema":{"type":"object","required":["text"],"properties":{"text":{"type":"string"}}}}]}`

var greetings = map[string]string{"ja": "こんにちは", "ru": "Здравствуйте", "fa": "خوش\u200cآمدید"}

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Language, Text string }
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
		case "greet":
			return "result", text(greetings[args.Language])
		case "count_letters":
			return "result", text(fmt.Sprint(utf8.RuneCountInString(args.Text)))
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
