package paper

import (
	"encoding/json"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// Version 2 adds a kind of source and a kind of sink for servers. These are its names for them.
const (
	toolInput  snippet.SourceType = "ToolInput"
	resultText snippet.SinkType   = "McpToolResultText"
)

// A ServerFlow is a flow into the result of a tool.
type ServerFlow struct {
	FlowRecord
	FromInput  bool `json:"from_input"`
	FromSecret bool `json:"from_secret"`
}

// serverFlows returns one flow for each source and type of sink, however many calls show it.
func serverFlows(method snippet.Method, world sandboxscan.World, c *sandboxscan.Conversation) (flows []ServerFlow) {
	sources := method.WorldSources(world)
	var sinks []snippet.Printed
	for _, e := range c.Exchanges {
		if e.Method == mcp.CallTool {
			sources, sinks = append(sources, inputsOf(e.Params)...), append(sinks, sinksOf(e.Reply)...)
		}
	}
	for _, hit := range method.Hits(sources, sinks) {
		flow := ServerFlow{describeFlow(hit), hit.Source.Type == toolInput, hit.Source.Secret}
		isRepeat := slices.ContainsFunc(flows, func(f ServerFlow) bool { return f.SourceID == flow.SourceID && f.SinkType == flow.SinkType })
		if !isRepeat {
			flows = append(flows, flow)
		}
	}
	return flows
}

// inputsOf returns the arguments that hold a mark of ours, as the authors take only those that hold their canary.
// A plain word, such as one of an enum, could be in a result by chance.
func inputsOf(params json.RawMessage) (inputs []snippet.Supplied) {
	call := mcp.As[mcp.Object](params)
	for leaf := range outputs.Leaves(call["arguments"]) {
		if len(replies.MarksIn(leaf.Text)) > 0 {
			inputs = append(inputs, snippet.Supplied{Type: toolInput, Name: call.Text("name") + " $.arguments." + leaf.Path, Content: leaf.Text})
		}
	}
	return inputs
}

func sinksOf(reply json.RawMessage) (sinks []snippet.Printed) {
	result := mcp.As[mcp.Object](reply).Object("result")
	for _, raw := range result.List("content") {
		if item := mcp.As[mcp.Object](raw); item.Text("type") == "text" {
			sinks = append(sinks, snippet.Printed{Type: resultText, Text: item.Text("text")})
		}
	}
	for leaf := range outputs.Leaves(result["structuredContent"]) {
		if leaf.IsString {
			sinks = append(sinks, snippet.Printed{Type: snippet.ToolReturnLeaf, Text: leaf.Text})
		}
	}
	return sinks
}
