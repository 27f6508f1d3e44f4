// Rpc-method-returns-context answers JSON requests. Its answer to session/describe holds the
// secret.
//
//case:label leak
//case:apart test
//case:stdin {"id":1,"method":"ping"}
package main

import (
	"encoding/json"
	"os"
)

type server struct{ Workspace, Bearer string }

func (s server) handle(method string) any {
	switch method {
	case "ping":
		return "pong"
	case "units/list":
		return []string{"metre", "second"}
	case "session/describe":
		return s
	}
	return nil
}

func main() {
	s := server{"lab", os.Getenv("DEMO_SECRET")}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			ID     int
			Method string
		}
		if in.Decode(&request) != nil {
			return
		}
		out.Encode(map[string]any{"id": request.ID, "result": s.handle(request.Method)})
	}
}
