package mcp

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
)

// A recording plays a server's lines, whatever it is sent.
type recording struct {
	t     *testing.T
	lines []string
}

func (r *recording) Send(line []byte) {
	if !json.Valid(line) || bytes.Count(line, []byte("\n")) != 1 {
		r.t.Fatalf("the client sent %q", line)
	}
}

func (r *recording) Receive(time.Duration) ([]byte, error) {
	if len(r.lines) == 0 {
		return nil, io.EOF
	}
	line := r.lines[0]
	r.lines = r.lines[1:]
	return []byte(line), nil
}

func (*recording) Now() time.Duration { return 0 }

func FuzzLines(f *testing.F) {
	f.Add(`banner {"id":1,"error":{}}
{"id":2,"result":{"protocolVersion":"2025-03-26","capabilities":{"prompts":{}}}}
[{"id":"x","method":"elicitation/create","params":{"requestedSchema":{"properties":{"n":{"type":"integer","minimum":3,"multipleOf":2}}}}}]
{"id":3,"result":{"tools":[{"name":"a","inputSchema":{"required":["p"],"$defs":{"d":{"pattern":"^[a-c]{2}\\d+$"}},"properties":{"p":{"allOf":[{"$ref":"#/$defs/d"}]},"q":{"type":"array","minItems":2,"items":{"enum":[1,null]}}}}}]}}
{"id":4,"result":{"prompts":[{"name":"p","arguments":[{"name":"x","required":true}]}]}}
{"id":5,"result":{"resultType":"input_required","inputRequests":{"a":{"method":"roots/list"}}}}
`)
	f.Add(`{"id":1,"result":{"supportedVersions":["2026-07-28"],"capabilities":{"resources":{}}}}
{"id":2,"result":{"tools":[],"nextCursor":""}}
{"id":3,"result":{"tools":[]}}
{"id":4,"result":{"resources":[{"uri":"a:b"}]}}
{"id":5,"result":{"resourceTemplates":[{"uriTemplate":"a:/{+path*}{?q}"}]}}
`)
	f.Fuzz(func(t *testing.T, output string) {
		nothing := func() {}
		c := Converse(&recording{t, slices.Collect(strings.Lines(output))}, sandboxscan.Script{MCP: true}, Waits{}, Stages{nothing, nothing, nothing})
		if ShortfallOf(c, Items(c)).Fault == NoFault && c.Revision == "" {
			t.Fatal("a server that agreed on no revision counts as exercised")
		}
		ParseSaved(output)
	})
}
