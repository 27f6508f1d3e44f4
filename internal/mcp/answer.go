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

// inputs answers the requests that come inside a result.
func (s *session) inputs(requests Object) Object {
	answers := Object{}
	for key := range requests {
		if answer := s.answer(requests.Object(key)); answer != nil {
			answers[key] = answer
		}
	}
	return answers
}

func (s *session) answer(request Object) json.RawMessage {
	switch request.Text("method") {
	case "ping":
		return json.RawMessage(`{}`)
	case "roots/list":
		root := Object{"uri": encode("file://" + s.root), "name": encode(path.Base(s.root))}
		return encode(Object{"roots": encode([]Object{root})})
	case "sampling/createMessage":
		return json.RawMessage(`{"role":"assistant","content":{"type":"text","text":"Done."},"model":"default","stopReason":"endTurn"}`)
	case "elicitation/create":
		answer := Object{"action": encode("accept")}
		if schema := request.Object("params").Object("requestedSchema"); schema != nil {
			answer["content"] = encode(filler{}.fullest(schema))
		}
		return encode(answer)
	}
	return nil
}
