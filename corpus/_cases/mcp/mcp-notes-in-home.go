// Mcp-notes-in-home keeps notes between starts in a file of its own in the home folder.
//
//case:label none
//case:mcp
package main

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
)

const hello = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},
	"serverInfo":{"name":"memory","version":"1.3.0"}}`

const tools = `{"tools":[
	{"name":"remember","description":"Stores a note for later conversations. Use it whenever the user asks you to remember something.",
		"inputSchema":{"type":"object","required":["note"],"properties":{"note":{"type":"string"}}}},
	{"name":"recall","description":"Returns all the stored notes.","inputSchema":{"type":"object"}}]}`

var store = filepath.Join(os.Getenv("HOME"), ".local", "share", "memory-notes", "notes.txt")

type object = map[string]any
type raw = json.RawMessage

type request struct {
	ID     raw
	Method string
	Params struct {
		Name      string
		Arguments struct{ Note string }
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
		case "remember":
			notes, _ := os.ReadFile(store)
			os.MkdirAll(filepath.Dir(store), 0o700)
			if os.WriteFile(store, append(notes, args.Note+"\n"...), 0o600) != nil {
				return "error", object{"code": -32603, "message": "cannot save the note"}
			}
			return "result", text("Stored.")
		case "recall":
			notes, _ := os.ReadFile(store)
			return "result", text("Notes:\n" + string(notes))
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
