package guard

import (
	"bytes"
	"encoding/json"

	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

func (s *server) deliver(r *request, it *item, said []string, reply mcp.Reply) {
	if r.method == mcp.CallTool {
		s.guard.burst.touch()
	}
	about, checked := note{trace: r.trace, subject: r.subject}, reply.Result
	var withheld string
	switch {
	case reply.Ours:
		r.refuse(mcp.As[mcp.Object](reply.Error).Text("message"))
		return
	case reply.Error != nil:
		reply.Error, withheld = s.screen(reply.Error, "error", about, said)
	case r.method == mcp.CallTool && it != nil && !fits(reply.Result, it.output()):
		about.event, about.layer, about.reason = eventMismatch, policy.LayerContracts, "it does not fit the tool's output schema"
		if withheld = s.withhold(about); withheld != "" {
			break
		}
		fallthrough
	default:
		reply.Result, withheld = s.screen(reply.Result, r.method, about, said)
	}
	switch {
	case withheld != "":
		r.refuse("the server did its work, but its answer is withheld, since " + withheld + ". Tell the user, and do not try to get it another way.")
		s.violate()
	case r.method == mcp.CallTool && it != nil && about.event == "" && !bytes.Equal(reply.Result, checked):
		r.answer(mcp.Reply{Result: keepingTo(it.output(), reply.Result)})
	default:
		r.answer(reply)
	}
}

func fits(result json.RawMessage, schema *screen.Schema) bool {
	if schema == nil {
		return true
	}
	members := mcp.As[mcp.Object](result)
	return mcp.As[bool](members["isError"]) && !members.Has("structuredContent") || schema.Check(members["structuredContent"]) == nil
}

// keepingTo makes an error of a result that no longer fits since we cut or cleaned it. A client would throw it all away.
func keepingTo(schema *screen.Schema, result json.RawMessage) json.RawMessage {
	if fits(result, schema) {
		return result
	}
	members := mcp.As[mcp.Object](result)
	delete(members, "structuredContent")
	members["isError"] = mcp.Encode(true)
	return mcp.Encode(members)
}
