package mcp

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

// converseWith greets, and then plays lines. The request for tools has id 3.
func converseWith(t *testing.T, lines ...string) *sandboxscan.Conversation {
	greeting := []string{`{"id":1,"error":{}}`, `{"id":2,"result":{"protocolVersion":"2025-06-18"}}`}
	nothing := func() {}
	return Converse(&recording{t, append(greeting, lines...)}, sandboxscan.Script{MCP: true}, Waits{}, Stages{nothing, nothing, nothing})
}

func listOf(n int, format string) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = strings.ReplaceAll(format, "#N", strconv.Itoa(i))
	}
	return strings.Join(entries, ",")
}

func TestAFloodEndsTheConversationAndIsKept(t *testing.T) {
	page := `{"id":%d,"result":{"tools":[` + listOf(mostTools/2+1, `{"name":"t#N"}`) + `],"nextCursor":"%[1]d"}}`
	question := `{"id":"q","method":"elicitation/create","params":{"requestedSchema":{"required":["a"],"properties":{"a":{"type":"array","minItems":15,"items":{"minLength":4000}}}}}}`
	for want, lines := range map[string][]string{
		"listed over 5,000 tools":    {fmt.Sprintf(page, 3), fmt.Sprintf(page, 4)},
		"sent over 100,000 messages": {"[" + listOf(mostMessages, `{"method":"m"}`) + "]"},
		"a line of over 1,000,000":   {`{"method":"m","params":[` + strings.Repeat("0,", mostValues) + "0]}"},
		"over 64 MiB of requests":    {"[" + listOf(2000, question) + "]"},
	} {
		c := converseWith(t, lines...)
		if got := ShortfallOf(c, Items(c)).Words; !strings.Contains(got, want) || c.Finished || len(c.Stray) == 0 {
			t.Errorf("got %q and %d stray bytes, want %q", got, len(c.Stray), want)
		}
	}
}

func TestACostlySchemaEndsTheConversation(t *testing.T) {
	wide := `{"type":"array","minItems":100,"items":{"enum":[` + listOf(128, `"#N`+strings.Repeat("x", 500)+`"`) + `]}}`
	for name, schema := range map[string]string{
		"large and recursive": `{"title":"` + strings.Repeat("x", 1<<20) + `","required":["a","b","c"],"properties":{"a":{"$ref":"#"},"b":{"$ref":"#"},"c":{"$ref":"#"}}}`,
		"many parts":          `{"allOf":[` + listOf(500, `{"required":["#N`+strings.Repeat("x", 1000)+`"]}`) + `]}`,
		"large values":        `{"$defs":{"w":` + wide + `},"properties":{` + listOf(200, `"p#N":{"$ref":"#/$defs/w"}`) + `}}`,
	} {
		c := converseWith(t, `{"id":3,"result":{"tools":[{"name":"t","inputSchema":`+schema+`}]}}`)
		if got := ShortfallOf(c, Items(c)).Words; !strings.Contains(got, "too much work") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
