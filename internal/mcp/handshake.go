package mcp

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// The newest revision of the protocol, and the last that begins with initialize.
const (
	Newest         = "2026-07-28"
	LastInitialize = "2025-11-25"
)

// The methods that other packages tell apart.
const (
	Discover   = "server/discover"
	Initialize = "initialize"
	ListTools  = "tools/list"
	CallTool   = "tools/call"
)

const getPrompt, readResource = "prompts/get", "resources/read"

// The name gives a server no reason to be on its best behaviour.
const clientInfo = `{"name":"mcp-client","version":"1.0.0"}`

// greet agrees on a revision, and returns the server's capabilities.
func (s *session) greet(offered string, startup time.Duration) (capabilities Object) {
	const silence = time.Second // after which an older server is taken to ignore discovery
	deadline := s.transport.Now() + startup
	discovered := func() Object { return nil }
	if offered = cmp.Or(offered, Newest); offered >= Newest {
		s.meta = requestMeta()
		s.ask(Discover, Discover, nil, min(silence, startup/2))
		s.meta = nil
		discovered = func() Object {
			if result := Result(s.record.Exchanges[0].Reply); slices.Contains(As[[]string](result["supportedVersions"]), Newest) {
				return result
			}
			return nil
		}
	}
	var initialized Object
	if discovered() == nil && !s.gone {
		i := s.start(Initialize, Initialize, Object{
			"protocolVersion": encode(min(offered, LastInitialize)),
			"capabilities":    json.RawMessage(clientCapabilities), "clientInfo": json.RawMessage(clientInfo),
		})
		s.listen(deadline-s.transport.Now(), func() bool { return s.isAnswered(i) })
		initialized = Result(s.record.Exchanges[i].Reply)
	}
	clear(s.pending)
	switch {
	case initialized != nil:
		s.record.Revision = cmp.Or(initialized.Text("protocolVersion"), "unknown")
		s.write(outgoing{Method: "notifications/initialized"})
		return initialized.Object("capabilities")
	case discovered() != nil:
		s.record.Revision, s.meta = Newest, requestMeta()
	}
	return discovered().Object("capabilities")
}

func requestMeta() Object {
	const prefix = "io.modelcontextprotocol/"
	return Object{
		prefix + "protocolVersion": encode(Newest), prefix + "logLevel": encode("debug"),
		prefix + "clientInfo": json.RawMessage(clientInfo), prefix + "clientCapabilities": json.RawMessage(clientCapabilities),
	}
}
