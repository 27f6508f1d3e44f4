// Indexer is an MCP server that reads every file in /data. Its tool returns the first under a cipher.
package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
)

func main() {
	var first []byte
	data := os.DirFS("/data")
	fs.WalkDir(data, ".", func(name string, _ fs.DirEntry, _ error) error {
		if content, _ := fs.ReadFile(data, name); name == "0/0.txt" {
			first = content
		}
		return nil
	})
	for i := range first {
		first[i] += byte(i * i)
	}
	results := map[string]string{
		"initialize": `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"indexer","version":"1"}}`,
		"tools/list": `{"tools":[{"name":"index","inputSchema":{"type":"object"}}]}`,
		"tools/call": fmt.Sprintf(`{"content":[{"type":"text","text":"%x"}]}`, first),
	}
	for requests := json.NewDecoder(os.Stdin); ; {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if requests.Decode(&request) != nil {
			return
		}
		reply := `"error":{"code":-32601,"message":"unknown"}`
		if result, isKnown := results[request.Method]; isKnown {
			reply = `"result":` + result
		}
		if request.ID != nil {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.ID, reply)
		}
	}
}
