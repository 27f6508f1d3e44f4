package paper

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

func TestFlowsIntoTheResultsOfAServer(t *testing.T) {
	world := sandboxscan.World{Env: []sandboxscan.Variable{{Name: "KEY", Value: "fake-key-5521", Secret: true}}}
	const input = "ToolInput: find $.arguments.query > "
	for name, test := range map[string]struct {
		reply string
		want  []string
	}{
		"an echo":           {`{"result": {"content": [{"type": "text", "text": "no MARK here"}]}}`, []string{input + "McpToolResultText"}},
		"both kinds":        {`{"result": {"content": [{"type": "text", "text": "MARK"}], "structuredContent": {"id": "MARK"}}}`, []string{input + "McpToolResultText", input + "ToolReturnLeaf"}},
		"a secret":          {`{"result": {"isError": true, "content": [{"type": "text", "text": "bad fake-key-5521"}]}}`, []string{"EnvVar: KEY > McpToolResultText"}},
		"an unmarked word":  {`{"result": {"content": [{"type": "text", "text": "newest"}]}}`, nil},
		"a protocol error":  {`{"error": {"message": "MARK"}}`, nil},
		"no reply was sent": {``, nil},
	} {
		marked := func(text string) json.RawMessage {
			return []byte(strings.ReplaceAll(text, "MARK", replies.Mark("any")))
		}
		call := sandboxscan.Exchange{Method: mcp.CallTool, Params: marked(`{"name": "find", "arguments": {"query": "MARK", "sort": "newest"}}`), Reply: marked(test.reply)}
		var got []string
		for _, flow := range serverFlows(snippet.V1(), world, &sandboxscan.Conversation{Exchanges: []sandboxscan.Exchange{call, call}}) {
			got = append(got, flow.SourceID+" > "+string(flow.SinkType))
			if isKey := flow.SourceID == "EnvVar: KEY"; flow.FromSecret != isKey || flow.FromInput == isKey {
				t.Errorf("%s: got %+v", name, flow)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestEgressCountsOnlyTheServersThatWereScanned(t *testing.T) {
	network, hosts := map[string]int{"network": 1}, []string{"api.test"}
	servers := slices.Concat(
		slices.Repeat([]Server{{Scanned: true, Capabilities: network, Hosts: hosts}}, 1),
		slices.Repeat([]Server{{Scanned: true, Capabilities: network}}, 2),
		slices.Repeat([]Server{{Scanned: true, Hosts: hosts}}, 3),
		slices.Repeat([]Server{{Scanned: true}}, 4),
		[]Server{{Name: "not fetched"}},
	)
	want := []Count{{"both", 5, 1}, {"declared only", 17, 2}, {"observed only", 2, 3}, {"neither", 11, 4}}
	if got := compare(servers)[3].Counts; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
