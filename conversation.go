package sandboxscan

import "encoding/json"

// A Conversation is what an MCP server sent on stdout, by what it was asked.
type Conversation struct {
	// Revision is that of the protocol. It is empty if the server agreed on none.
	Revision  string     `json:"revision"`
	Exchanges []Exchange `json:"exchanges"`
	// Stray is the lines that were no messages, such as banners and broken JSON.
	Stray []byte `json:"stray"`
	// Finished says that the server lasted until we had said all that we meant to.
	Finished bool `json:"finished"`
	// Excess completes "The server ..." if it passed a limit, and we hung up.
	Excess string `json:"excess,omitempty"`
	// LeftOut counts the sets of arguments for which [Script.Calls] had no room.
	LeftOut int `json:"left_out,omitzero"`
}

// An Exchange is one request of ours, and all that came of it.
type Exchange struct {
	Method string `json:"method"`
	// Subject is what a user would call it: "tool forecast", "prompt review", "tools/list".
	Subject string          `json:"subject"`
	Params  json.RawMessage `json:"params,omitempty"`
	// Reply is the whole message, or nil if none came.
	Reply json.RawMessage `json:"reply,omitempty"`
	// Succeeded says that the reply is a whole result, that neither is marked as an error nor reads as one.
	Succeeded bool `json:"succeeded"`
	// Slow says that a native server took seconds of real time over it.
	Slow bool `json:"slow,omitzero"`
	// Asides are the server's notifications and requests in the meantime.
	Asides []json.RawMessage `json:"asides,omitempty"`
}
