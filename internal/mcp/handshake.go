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
	Discover     = "server/discover"
	Initialize   = "initialize"
	ListTools    = "tools/list"
	CallTool     = "tools/call"
	GetPrompt    = "prompts/get"
	ReadResource = "resources/read"
	Complete     = "completion/complete"
	SetLevel     = "logging/setLevel"
	Initialized  = "notifications/initialized"
)

// The name gives a server no reason to be on its best behaviour.
const clientInfo = `{"name":"mcp-client","version":"1.0.0"}`

// greet agrees on a revision, and returns the server's capabilities.
func (s *session) greet(offered string, startup time.Duration) (capabilities Object) {
	const silence = time.Second // after which an older server is taken to ignore discovery
	deadline, ours := s.transport.Now()+startup, RequestMeta(json.RawMessage(clientInfo), json.RawMessage(clientCapabilities), "debug")
	discovered := func() Object { return nil }
	if offered = cmp.Or(offered, Newest); offered >= Newest {
		s.meta = ours
		s.ask(Discover, Discover, nil, min(silence, startup/2))
		s.meta = nil
		discovered = func() Object {
			if result := Result(s.record.Exchanges[0].Reply); OffersNewest(result) {
				return result
			}
			return nil
		}
	}
	var initialized Object
	if discovered() == nil && !s.gone {
		i := s.start(Initialize, Initialize, Object{
			"protocolVersion": Encode(min(offered, LastInitialize)),
			"capabilities":    json.RawMessage(clientCapabilities), "clientInfo": json.RawMessage(clientInfo),
		})
		s.listen(deadline-s.transport.Now(), func() bool { return s.isAnswered(i) })
		initialized = Result(s.record.Exchanges[i].Reply)
	}
	clear(s.pending)
	clear(s.awaited)
	switch {
	case initialized != nil:
		s.record.Revision = cmp.Or(initialized.Text("protocolVersion"), "unknown")
		s.write(outgoing{Method: Initialized})
		return initialized.Object("capabilities")
	case discovered() != nil:
		s.record.Revision, s.meta = Newest, ours
	}
	return discovered().Object("capabilities")
}

// OffersNewest takes the result of discovery.
func OffersNewest(result Object) bool {
	return slices.Contains(As[[]string](result["supportedVersions"]), Newest)
}

const metaPrefix = "io.modelcontextprotocol/"

// RequestMeta returns what each request carries in the newest revision. The level of logging may be empty.
func RequestMeta(info, capabilities json.RawMessage, level string) Object {
	meta := Object{metaPrefix + "protocolVersion": Encode(Newest), metaPrefix + "clientInfo": info, metaPrefix + "clientCapabilities": capabilities}
	if level != "" {
		meta[metaPrefix+"logLevel"] = Encode(level)
	}
	return meta
}

// ServerInfo returns the name and version in the result of either handshake.
func ServerInfo(result Object) Object {
	if result.Has("serverInfo") {
		return result.Object("serverInfo")
	}
	return result.Object("_meta").Object(metaPrefix + "serverInfo")
}
