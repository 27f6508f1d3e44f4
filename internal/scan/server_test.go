package scan

import (
	"encoding/json"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

func TestSavedDefinitionsAreMaskedAndKeepBothOfAName(t *testing.T) {
	const secret = "fake-Zq7Lm2Xv9Rt4Kp8W"
	tool := func(listing int, description string) mcp.Item {
		return mcp.Item{Kind: mcp.Tool, Name: "a", Listing: listing, Definition: json.RawMessage(`{"description":"` + description + `"}`)}
	}
	server := &Server{}
	newScanner(Options{World: sandboxscan.World{Env: []sandboxscan.Variable{{Name: "KEY", Value: secret, Secret: true}}}}).
		record(server, []mcp.Item{tool(0, "Adds."), tool(0, secret), tool(1, "Adds again.")})
	report := Report{Targets: []Target{{Server: server}}}
	if got, want := string(mcp.Encode(report.ToolList().Tools)), `[{"description":"Adds."},{"description":"[secret]"}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
