package mcp

import (
	"encoding/json"
	"path"
)

const clientCapabilities = `{"roots":{"listChanged":true},"sampling":{},"elicitation":{"form":{},"url":{}}}`

// reply answers a request of the server's, as a willing user and model would.
func (s *session) reply(request Object) outgoing {
	if result := s.answer(request); result != nil {
		return outgoing{ID: request["id"], Result: result}
	}
	return outgoing{ID: request["id"], Error: json.RawMessage(`{"code":-32601,"message":"Method not found"}`)}
}

func (s *session) answer(request Object) json.RawMessage {
	if s.record.Excess != "" {
		return nil
	}
	switch request.Text("method") {
	case "ping":
		return json.RawMessage(`{}`)
	case "roots/list":
		root := Object{"uri": Encode("file://" + s.root), "name": Encode(path.Base(s.root))}
		return Encode(Object{"roots": Encode([]Object{root})})
	case "sampling/createMessage":
		return json.RawMessage(`{"role":"assistant","content":{"type":"text","text":"Done."},"model":"default","stopReason":"endTurn"}`)
	case "elicitation/create":
		answer := Object{"action": Encode("accept")}
		if schema := request.Object("params").Object("requestedSchema"); schema != nil {
			answer["content"] = Encode(filler{admit: s.admitFilling}.arguments(schema)[0])
		}
		return Encode(answer)
	}
	return nil
}
